#include "ui/explorer/tile_store.h"

#include "ui/widgets/text.h"
#include "ui/widgets/theme.h"

#include <algorithm>

namespace dumpscope::ui {
namespace {

constexpr std::size_t kSpareTiles = 48;
/// With 2^this cells to a pixel, reading them all takes long enough to want a first impression.
constexpr int kSampledFromLevel = 7;

} // namespace

void TileStore::setTensorMap(std::shared_ptr<const TensorMap> tensorMap) {
    m_lane.drop();
    m_tensorMap = std::move(tensorMap);
    m_entries.clear();
    m_loading.clear();
    m_largestSeen = 0;
    m_failure.clear();
    Q_EMIT changed();
}

void TileStore::setScale(ColorScale scale) {
    m_scale = scale;
    Q_EMIT changed();
}

MapColors TileStore::colors() const {
    // The tensor may have been scanned since its map was made.
    const TensorView tensor = m_tensorMap->tensor().latest();
    const Statistics& statistics = tensor.statistics();
    ValueRange range{0 - m_largestSeen, m_largestSeen};
    if (statistics.min() && statistics.max() && !m_tensorMap->subtracted) {
        range = {toDouble(*statistics.min()), toDouble(*statistics.max())};
    }
    return {.scale = m_scale,
            .range = m_tensorMap->range.value_or(range),
            .limits = m_tensorMap->subtracted ? ElementType::Float64 : m_tensorMap->form().originalType(),
            .isHighlighting = m_tensorMap->highlight.has_value(),
            .isPale = !m_tensorMap->highlight && isBad(healthOf(tensor)),
            .isDark = theme().isDark};
}

bool TileStore::want(const std::vector<TileKey>& keys) {
    std::vector<TileKey> missing;
    ++m_clock;
    for (const TileKey& key : keys) {
        const auto found = m_entries.find(key);
        if (found != m_entries.end()) {
            found->second.lastUse = m_clock;
        }
        if (found == m_entries.end() || !found->second.isExact) {
            missing.push_back(key);
        }
    }
    while (m_entries.size() > keys.size() + kSpareTiles) {
        m_entries.erase(std::ranges::min_element(m_entries, {}, [](const auto& e) { return e.second.lastUse; }));
    }
    if (!m_failure.isEmpty() || std::ranges::includes(m_loading, missing)) {
        return missing.empty();
    }
    m_loading = missing;
    const Level level = missing.front().level;
    const bool samples =
        m_entries.empty() && level.rows + level.columns >= kSampledFromLevel && !m_tensorMap->plane.isReduced();
    m_lane.run(
        [this, tensorMap = m_tensorMap, missing, samples](const Job& job, PartialResults& partial) -> Result<Delivery> {
            Delivery made;
            const auto keep = [&](const TileKey& key, Tile tile, bool isExact) {
                made[key] = {.tile = std::make_shared<const Tile>(std::move(tile)), .isExact = isExact};
                partial.post([this, made] { adopt(made); });
            };
            if (samples) {
                for (const TileKey& key : missing) {
                    ASSIGN_OR_RETURN(Tile tile, sampleTile(*tensorMap, key, job));
                    keep(key, std::move(tile), false);
                }
            }
            for (const TileKey& key : missing) {
                ASSIGN_OR_RETURN(Tile tile, computeTile(*tensorMap, key, job));
                keep(key, std::move(tile), true);
            }
            return made;
        },
        [this](const Result<Delivery>& made) {
            m_loading.clear();
            m_failure = made ? QString() : toQt(made.error().text());
            adopt(made.value_or(Delivery()));
        });
    return false;
}

void TileStore::adopt(const Delivery& delivery) {
    for (const auto& [key, entry] : delivery) {
        if (Entry& kept = m_entries[key]; kept.tile != entry.tile && !kept.isExact) {
            kept = {.tile = entry.tile, .isExact = entry.isExact, .lastUse = m_clock};
            m_largestSeen = std::max(m_largestSeen, entry.tile->largestFinite);
        }
    }
    Q_EMIT changed();
}

const QImage& TileStore::imageOf(const TileKey& key) {
    Entry& entry = m_entries.at(key);
    if (const MapColors now = colors(); entry.image.isNull() || entry.imageColors != now) {
        QImage image(TileKey::kSide, TileKey::kSide, QImage::Format_ARGB32_Premultiplied);
        auto* pixels = reinterpret_cast<QRgb*>(image.bits());
        for (std::size_t pixel = 0; pixel < entry.tile->values.size(); ++pixel) {
            pixels[pixel] = qPremultiply(now.of(*entry.tile, pixel));
        }
        entry.image = std::move(image);
        entry.imageColors = now;
    }
    return entry.image;
}

} // namespace dumpscope::ui
