#include "core/base/text.h"
#include "core/diagnose/diagnosis.h"
#include "core/explore/tile.h"
#include "core/formats/graph_file.h"
#include "core/graph/diagram.h"
#include "core/ops/meaning.h"
#include "core/source/value_source.h"
#include "tests/bench/core/benchmarks.h"
#include "tests/bench/support/datasets.h"
#include "tests/support/dump_files.h"

#include <fmt/core.h>

// What the window computes, in this process.
namespace dumpscope::bench {
namespace {

using test::must;
using test::TempFolder;
using enum Goal;

void map(const TempFolder& data) {
    constexpr std::int64_t kSide = 45056;
    writeLargeMatrix(data / "matrix.npy", kSide);
    syncToDisk(data.path());
    const TensorMap tensorMap(must(openSource({data / "matrix.npy"}, {})->read({})), TensorId());
    const TensorView tensor = tensorMap.tensor();
    using MakeTile = Result<Tile> (*)(const TensorMap&, const TileKey&, const Job&);
    const auto everyTile = [&](MakeTile make, const CellRange& cells, Level level) {
        return [=, &tensorMap] {
            for (const TileKey& key : tilesOver(cells, level)) {
                must(make(tensorMap, key, {}));
            }
        };
    };
    const CellRange all{{0, kSide}, {0, kSide}};
    const std::vector<double> times =
        bestTimes({[&] { must(valuesOf(tensor).summary(tensor, {}, nullptr)); }, everyTile(computeTile, all, {7, 6}),
                   everyTile(sampleTile, all, {7, 6}), everyTile(computeTile, {{9000, 9256}, {9000, 9256}}, {})},
                  5);
    report("exact map of a 4 GB fp16 tensor, time to its summary", times[1] / times[0], "x", AtMost, 1.5);
    report("  first impression", 1000 * times[2], " ms", AtMost, 100);
    report("  four tiles of single cells", 1000 * times[3], " ms", AtMost, 16);
}

void graph(const TempFolder& data) {
    const std::string path = writeGraph(data.path(), 200'000);
    const Graph whole = must(readGraphFile(path, {})).graphs.at(0);
    const Outline outline(whole, isAdapter);
    // Layouts are cached, so each is timed once.
    const std::vector<double> times =
        bestTimes({[&] {
                       const Graph again = std::move(must(readGraphFile(path, {})).graphs.at(0));
                       const Outline scopes(again, isAdapter);
                       must(drawScopes(again, scopes, scopesToOpenFirst(scopes), {}));
                   },
                   [&] {
                       OpenScopes open;
                       for (int node = 90'000; node < 90'299; ++node) {
                           for (auto item = outline.itemOf(NodeId(node)).value_or(Outline::ItemId());
                                item != Outline::ItemId(); item = outline[item].parent) {
                               open.insert(outline[item].parent);
                           }
                       }
                       must(drawScopes(whole, outline, open, {}));
                   }},
                  1);
    report("read a graph of 200,000 nodes and lay out its top", times[0], " s", AtMost, 2);
    report("  open a scope of 300 nodes", 1000 * times[1], " ms", AtMost, 300);
}

void diagnosis(const TempFolder& data) {
    const Catalog catalog = syntheticCatalog(64, 2, 2605);
    writeSmallNpy(data.path(), 50000, 25000);
    syncToDisk(data.path());
    const Catalog small = test::openDump(data.path());
    const std::vector<double> times =
        bestTimes({[&] { must(diagnose(catalog, {})); }, [&] { must(diagnose(small, {})); },
                   [&] { test::openDump(data.path()); }});
    report("diagnose a million summaries", 1000 * times[0], " ms", AtMost, 1000);
    report("diagnose 50,000 small files, added to their scan", 100 * times[1] / times[2], "%", AtMost, 20);
}

} // namespace

std::vector<Benchmark> viewBenchmarks() {
    return {{"map", map}, {"graph", graph}, {"diagnosis", diagnosis}};
}

} // namespace dumpscope::bench
