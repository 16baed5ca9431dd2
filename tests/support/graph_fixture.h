#pragma once

#include "core/formats/graph_file.h"
#include "tests/support/mutations.h"
#include "tests/support/temp_folder.h"

#include <gmock/gmock.h>

#include <set>

namespace dumpscope::test {

/// A line for each node: "name Type(producer:slot, -, ^control)".
inline std::vector<std::string> outline(const Graph& graph) {
    std::vector<std::string> lines;
    for (const GraphNode& node : graph.nodes) {
        std::string inputs;
        for (const std::optional<NodeOutput>& source : node.inputs) {
            inputs += ", " + (source ? graph[source->node].name + ":" + std::to_string(source->slot) : "-");
        }
        for (const NodeId id : node.controlInputs) {
            inputs += ", ^" + graph[id].name;
        }
        lines.push_back(node.name + " " + node.type + "(" + inputs.erase(0, 2) + ")");
    }
    return lines;
}

inline std::vector<std::string> problemsOf(const GraphFile& file) {
    std::vector<std::string> messages;
    messages.reserve(file.problems.size());
    for (const Error& problem : file.problems) {
        messages.push_back(problem.message.text());
    }
    return messages;
}

/// As some Windows editors save it.
inline std::string withMarkAndCrLf(std::string_view text) {
    std::string saved = "\xEF\xBB\xBF";
    for (const char c : text) {
        saved.append(c == '\n' ? "\r" : "").push_back(c);
    }
    return saved;
}

class GraphFixture : public testing::Test {
protected:
    Result<GraphFile> read(std::string_view content, std::string_view name = "unnamed") const {
        return readGraphFile(folder.write(name, content), {});
    }

    /// Cuts `content` at each byte up to `end`. What is read has to be a start of the whole root graph, marked partial.
    void expectWholeNodesAtEveryCut(const std::string& content, std::size_t end) const {
        const Graph whole = must(read(content)).graphs.at(0);
        std::set<std::size_t> counts;
        for (std::size_t size = 0; size < end; ++size) {
            const Result<GraphFile> file = read(content.substr(0, size));
            if (!file) {
                ASSERT_THAT(counts, testing::IsEmpty()) << size << ": " << file.error().text();
                continue;
            }
            ASSERT_THAT(problemsOf(*file), testing::ElementsAre(testing::StartsWith("the graph is partial"))) << size;
            const std::vector<GraphNode>& nodes = file->graphs.at(0).nodes;
            counts.insert(nodes.size());
            for (std::size_t index = 0; index < nodes.size(); ++index) {
                ASSERT_EQ(nodes[index].name, whole.nodes.at(index).name) << size;
                ASSERT_EQ(nodes[index].inputs.size(), whole.nodes[index].inputs.size()) << size;
                ASSERT_EQ(nodes[index].outputPorts.size(), whole.nodes[index].outputPorts.size()) << size;
            }
        }
        EXPECT_GT(counts.size(), 1);
    }

    /// Each damaged copy gives an error that names the file, or graphs that keep the model's promises.
    void expectSoundAfterMutations(const std::string& content) const {
        std::size_t readCount = 0;
        for (const std::string& copy : mutations(content)) {
            const Result<GraphFile> file = read(copy);
            if (file) {
                ++readCount;
                ASSERT_FALSE(file->graphs.empty());
                std::ranges::for_each(file->graphs, expectSound);
            } else {
                ASSERT_EQ(file.error().file, folder / "unnamed");
            }
        }
        EXPECT_GT(readCount, 0);
    }

    TempFolder folder;

private:
    static void expectSound(const Graph& graph) {
        std::set<std::string> names;
        for (const GraphNode& node : graph.nodes) {
            EXPECT_TRUE(names.insert(node.name).second) << node.name;
            for (const std::optional<NodeOutput>& source : node.inputs) {
                EXPECT_TRUE(!source || source->node.index() < graph.nodes.size());
            }
            for (const Port& port : node.outputPorts) {
                EXPECT_LT(port.spec, graph.specs.size());
            }
        }
    }
};

} // namespace dumpscope::test
