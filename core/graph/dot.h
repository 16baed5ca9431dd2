#pragma once

#include "core/base/error.h"

#include <stop_token>
#include <vector>

// Placement by Graphviz `dot`. It runs as a child process, as its licence keeps us from linking it, and is given only
// numbers. Lengths are in pixels, with y pointing down.
namespace dumpscope {

struct Point {
    double x = 0;
    double y = 0;
};

struct Rect {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;
};

struct PlacementRequest {
    struct Edge {
        std::size_t from;
        std::size_t to;
        /// Room to keep free beside it; 0 for none.
        double labelWidth = 0;
    };

    /// Width and height of each node.
    std::vector<Point> sizes;
    /// No two between the same nodes.
    std::vector<Edge> edges;
};

struct Placement {
    struct Route {
        /// A start, and then three points for each cubic Bézier segment.
        std::vector<Point> points;
        Point label;
    };

    Point size;
    std::vector<Rect> nodes;
    std::vector<Route> edges;
};

/// Recent answers are cached.
Result<Placement> placeWithDot(const PlacementRequest& request, const std::stop_token& stop);

} // namespace dumpscope
