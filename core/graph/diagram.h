#pragma once

#include "core/graph/dot.h"
#include "core/graph/outline.h"

#include <set>

namespace dumpscope {

/// A part of a graph, placed and ready to paint.
struct Diagram {
    static constexpr double kHeaderHeight = 24;
    static constexpr double kRowHeight = 15;

    enum class Kind : std::uint8_t { Node, ClosedScope, OpenScope };

    struct Box {
        Kind kind;
        Outline::ItemId item;
        Rect rect;
        std::string title;
        std::vector<std::string> rows;
        /// Edges that are not drawn, being too long or leading out of the picture.
        std::uint32_t hiddenInputs = 0;
        std::uint32_t hiddenOutputs = 0;
    };

    struct Line {
        Placement::Route route;
        std::string label;
        bool isControl;
        Outline::ItemId from;
        Outline::ItemId to;
    };

    Point size;
    /// An open scope comes before what is in it.
    std::vector<Box> boxes;
    std::vector<Line> lines;
};

using OpenScopes = std::set<Outline::ItemId>;

/// As many of the outermost scopes as can be taken in at a glance.
OpenScopes scopesToOpenFirst(const Outline& outline);

/// Each open scope is laid out by itself, which keeps `dot` fast; edges end at its border.
Result<Diagram> drawScopes(const Graph& graph, const Outline& outline, const OpenScopes& open,
                           const std::stop_token& stop);

/// One node with its producers and consumers, up to `hops` edges away.
Result<Diagram> drawNeighbourhood(const Graph& graph, const Outline& outline, NodeId centre, int hops,
                                  const std::stop_token& stop);

} // namespace dumpscope
