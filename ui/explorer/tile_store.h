#pragma once

#include "ui/explorer/map_colors.h"
#include "ui/session/job_lane.h"

#include <QImage>

#include <map>

namespace dumpscope::ui {

inline CellRange singleCell(CellPosition cell) {
    return {{cell.row, cell.row + 1}, {cell.column, cell.column + 1}};
}

/// The tiles of one tensor map that a view has asked for. It keeps a bounded number.
class TileStore : public QObject {
    Q_OBJECT

public:
    struct Entry {
        std::shared_ptr<const Tile> tile;
        bool isExact = false;
        std::uint64_t lastUse = 0;
        QImage image;
        MapColors imageColors;
    };

    /// Forgets all tiles. Null for none.
    void setTensorMap(std::shared_ptr<const TensorMap> tensorMap);
    const std::shared_ptr<const TensorMap>& tensorMap() const { return m_tensorMap; }
    void setScale(ColorScale scale);
    MapColors colors() const;

    /// Starts to load those that are missing, and gives up others. True if all are there.
    bool want(const std::vector<TileKey>& keys);
    const std::map<TileKey, Entry>& entries() const { return m_entries; }
    const QImage& imageOf(const TileKey& key);
    /// Why tiles could not be read, or nothing.
    const QString& failure() const { return m_failure; }

Q_SIGNALS:
    void changed();

private:
    using Delivery = std::map<TileKey, Entry>;

    void adopt(const Delivery& delivery);

    std::shared_ptr<const TensorMap> m_tensorMap;
    std::map<TileKey, Entry> m_entries;
    std::vector<TileKey> m_loading;
    std::uint64_t m_clock = 0;
    ColorScale m_scale = ColorScale::Linear;
    double m_largestSeen = 0;
    QString m_failure;
    JobLane m_lane;
};

} // namespace dumpscope::ui
