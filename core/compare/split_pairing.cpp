#include "core/compare/split_pairing.h"

#include "core/base/pool.h"
#include "core/compare/peer_calls.h"
#include "core/compare/split_resolver.h"
#include "core/source/scan.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>

namespace dumpscope {
namespace {

/// The names of the modules that every stage calls for its own layers, such as the model itself. No such call is what
/// the module's one call in another run is.
void addModulesOfSeveralStages(const Operators& side, std::unordered_set<std::uint64_t>& names) {
    std::unordered_map<std::uint64_t, std::optional<std::int64_t>> rankOf;
    for (std::uint32_t position = 0; position < side.size(); ++position) {
        const TensorView& call = side.first(position);
        const std::uint64_t name = side.traits()[position].name.stem;
        if (call.callKind() == CallKind::Module &&
            rankOf.try_emplace(name, call.place().rank).first->second != call.place().rank) {
            names.insert(name);
        }
    }
}

/// The axis along which the tensors of a fusion's calls are sections. Nothing for the input that they share, and for
/// its gradient.
std::optional<std::size_t> fusedAxisOf(const Fusion& fusion, std::span<const TensorView> ours,
                                       std::span<const TensorView> theirs) {
    const TensorView& first = ours.front();
    if (first.pass() == Pass::Forward && first.io() == Direction::Input && first.slot() == 0) {
        return std::nullopt;
    }
    for (std::size_t axis = first.form().shape()->size(); axis-- > 0;) {
        const auto extent = [axis](const TensorView& tensor) { return (*tensor.form().shape())[axis]; };
        if (std::ranges::equal(ours, fusion.subjectWidths, {}, extent) &&
            std::ranges::equal(theirs, fusion.referenceWidths, {}, extent)) {
            return axis;
        }
    }
    return std::nullopt;
}

/// What the calls of a fusion hold in one port, as if they were one call.
Assembly fuse(std::span<const TensorView> tensors, std::optional<std::size_t> axis) {
    Assembly fused = Assembly::of(tensors.front());
    if (!axis && tensors.front().io() == Direction::Input) {
        return fused;
    }
    for (const TensorView& tensor : tensors.subspan(1)) {
        const Assembly next = Assembly::of(tensor);
        Shape origin(fused.shape.size());
        if (axis) {
            origin[*axis] = std::exchange(fused.shape[*axis], fused.shape[*axis] + next.shape[*axis]);
        }
        fused.place(next, wholeRegion(next.shape), origin);
    }
    return fused;
}

Shape inLowestTerms(Shape lengths) {
    const std::int64_t common = std::reduce(lengths.begin(), lengths.end(), std::int64_t{0},
                                            [](std::int64_t a, std::int64_t b) { return std::gcd(a, b); });
    for (std::int64_t& length : lengths) {
        length /= common;
    }
    return lengths;
}

using Tensors = PeerCalls::Tensors;

template <class Test>
bool allOf(const Tensors& tensors, Test test) {
    return std::ranges::all_of(tensors, [&](const auto& ofRank) { return std::ranges::all_of(ofRank, test); });
}

/// Whether each rank's tensors have one shape, but for that axis.
bool canFuse(const Tensors& tensors, std::optional<std::size_t> axis) {
    const auto otherExtents = [axis](const TensorView& tensor) {
        Shape shape = *tensor.form().shape();
        if (axis) {
            shape[*axis] = 0;
        }
        return shape;
    };
    return std::ranges::all_of(tensors, [&](const std::vector<TensorView>& ofRank) {
        return std::ranges::adjacent_find(ofRank, std::not_equal_to(), otherExtents) == ofRank.end();
    });
}

class SplitPairer {
public:
    SplitPairer(const Operators& subject, const Operators& reference, const PlacePair& places, const Job& job)
        : m_ours(subject, places.subject), m_theirs(reference, places.reference),
          m_resolver(innerSizesOf(subject.catalog(), places.subject),
                     innerSizesOf(reference.catalog(), places.reference), job),
          m_job(job) {}

    SplitPairs run(std::span<const TensorPair> pairs, std::span<const Fusion> fusions, bool isSplitDifferently) && {
        std::unordered_map<std::uint32_t, const Fusion*> fusionAt;
        for (const Fusion& fusion : fusions) {
            fusionAt.emplace(fusion.subject.front(), &fusion);
        }
        if (isSplitDifferently) {
            prepare(pairs);
        }
        for (const TensorPair& pair : pairs) {
            if (m_job.stopped()) {
                break;
            }
            const std::uint32_t position = m_ours.positionOf(pair.subject);
            if (const auto fusion = fusionAt.find(position); fusion != fusionAt.end()) {
                add(pair, *fusion->second);
            } else if (!isSplitDifferently) {
                m_result.pairs.push_back(pair);
            } else if (!isOfStages(m_ours.operators(), position)) {
                add(pair, {.subject = {position}, .reference = {m_theirs.positionOf(pair.reference)}});
            }
        }
        std::ranges::sort(m_result.pairs, {}, &TensorPair::subject);
        return std::move(m_result);
    }

private:
    void prepare(std::span<const TensorPair> pairs) {
        std::vector<TensorId> ours;
        std::vector<TensorId> theirs;
        for (const TensorPair& pair : pairs) {
            ours.push_back(pair.subject);
            theirs.push_back(pair.reference);
        }
        addModulesOfSeveralStages(m_ours.operators(), m_modulesOfStages);
        addModulesOfSeveralStages(m_theirs.operators(), m_modulesOfStages);
        cover(m_ours, ours, m_result.coveredInSubject);
        cover(m_theirs, theirs, m_result.coveredInReference);
        for (const PeerCalls* ranks : {&m_ours, &m_theirs}) {
            for (std::uint32_t position = 0; position < ranks->operators().size(); ++position) {
                std::ranges::for_each(ranks->peersAt(position), [this](const auto& call) { addIfReduction(call); });
            }
        }
    }

    /// What passes between stages, and what each calls for its own layers, has no counterpart.
    bool isOfStages(const Operators& side, std::uint32_t position) const {
        return isSend(side.first(position)).has_value() ||
               m_modulesOfStages.contains(side.traits()[position].name.stem);
    }

    /// Collectives belong to the split. The next stage vouches for the calls that end a stage's forward pass.
    void cover(const PeerCalls& ranks, std::span<const TensorId> paired, std::vector<TensorId>& covered) const {
        const Operators& side = ranks.operators();
        std::vector<bool> isPaired(side.size());
        for (const TensorId tensor : paired) {
            isPaired[ranks.positionOf(tensor)] = true;
        }
        const TensorView* nextPaired = nullptr;
        for (std::uint32_t position = side.size(); position-- > 0;) {
            const TensorView& call = side.first(position);
            const bool isOfSplit = call.meaning().effect == Effect::Communicates || isOfStages(side, position);
            if (isPaired[position] && !isOfSplit) {
                nextPaired = &call;
            } else if (isOfSplit || (nextPaired != nullptr && nextPaired->place() != call.place())) {
                for (const TensorView& peer : ranks.peersAt(position)) {
                    std::ranges::transform(peer.siblings(), std::back_inserter(covered), &TensorView::id);
                }
            }
        }
    }

    void addIfReduction(const TensorView& call) {
        if (call.meaning().family != Family::Reduce) {
            return;
        }
        const std::vector<TensorView> tensors = call.siblings();
        const auto term = std::ranges::find_if(tensors, [](const TensorView& tensor) {
            return tensor.io() == Direction::Input && tensor.role() != PortRole::WrittenOnly;
        });
        const auto sum = std::ranges::find(tensors, Direction::Output, &TensorView::io);
        if (term != tensors.end() && sum != tensors.end() && sum->form().count() > 0) {
            m_resolver.addReduction(scanTensor(*term, m_job).value_or(*term), *sum);
        }
    }

    void add(const TensorPair& pair, const Fusion& calls) {
        const Tensors ours = m_ours.tensorsOf(calls.subject, pair.subject);
        const Tensors theirs = m_theirs.tensorsOf(calls.reference, pair.reference);
        if (ours.empty() || theirs.empty()) {
            return;
        }
        for (const std::vector<TensorView>& ofRank : theirs) {
            std::ranges::transform(ofRank, std::back_inserter(m_result.coveredInReference), &TensorView::id);
        }
        const TensorForm& form = ours.front().front().form();
        const TensorForm& otherForm = theirs.front().front().form();
        const auto isLikeFirst = [&](const TensorView& tensor) {
            return tensor.form().count() > 0 && form.shape() && tensor.form().shape()->size() == form.shape()->size();
        };
        const bool isOnlyReshaped = form.shape() != otherForm.shape() && form.count() == otherForm.count() &&
                                    (ours.size() == 1 || theirs.size() == 1) && calls.subjectWidths.empty();
        if (allOf(ours, isLikeFirst) && allOf(theirs, isLikeFirst) && !isOnlyReshaped) {
            resolve(pair, calls, ours, theirs);
        } else if (form.count() == otherForm.count() || !form.count() || !otherForm.count()) {
            for (const std::vector<TensorView>& ofRank : ours) {
                m_result.pairs.push_back({ofRank.front().id(), pair.reference, pair.how, pair.turn});
            }
        } else {
            leaveUnresolved(ours);
        }
    }

    void resolve(const TensorPair& pair, const Fusion& calls, const Tensors& ours, const Tensors& theirs) {
        parallelFor(ours.size() + theirs.size(), [&](std::size_t i) {
            for (const TensorView& tensor : i < ours.size() ? ours[i] : theirs[i - ours.size()]) {
                (void)scanTensor(tensor, m_job);
            }
        });
        SplitTensor tensor{.first = ours.front().front()};
        const auto axis = calls.subjectWidths.empty() ? std::nullopt : fusedAxisOf(calls, ours.front(), theirs.front());
        if (!canFuse(ours, axis) || !canFuse(theirs, axis)) {
            leaveUnresolved(ours);
            return;
        }
        if (axis) {
            const bool hasMoreCalls = calls.subject.size() > calls.reference.size();
            tensor.sections = {*axis, inLowestTerms(hasMoreCalls ? calls.subjectWidths : calls.referenceWidths)};
        }
        const auto fused = [&](const std::vector<TensorView>& ofRank) { return fuse(ofRank, axis); };
        std::ranges::transform(ours, std::back_inserter(tensor.subject), fused);
        std::ranges::transform(theirs, std::back_inserter(tensor.reference), fused);
        if (const std::optional<Resolution> resolution = m_resolver.resolve(tensor)) {
            addPairs(ours, *resolution, axis, pair.how, calls.subject);
        } else {
            leaveUnresolved(ours);
        }
    }

    /// Each call of a fusion is held against its own section, where the reference can be cut.
    void addPairs(const Tensors& ours, const Resolution& resolution, std::optional<std::size_t> axis, MatchedBy how,
                  std::span<const std::uint32_t> turns) {
        std::unordered_map<const Counterparts*, const StandIns*> made;
        for (std::size_t rank = 0; rank < ours.size(); ++rank) {
            const Counterparts& all = *resolution[rank];
            Region section = wholeRegion(all.subject.shape);
            for (std::size_t call = 0; call < ours[rank].size(); ++call) {
                const TensorView& own = ours[rank][call];
                const std::uint32_t turn = turns[call];
                if (axis && ours[rank].size() > 1 && all.kind == StandIns::Kind::Part) {
                    const std::int64_t begin = call == 0 ? 0 : section[*axis].end;
                    section[*axis] = {begin, begin + (*own.form().shape())[*axis]};
                    if (const Counterparts part{all.subject.cut(section), all.reference.cut(section)};
                        part.reference.isKnown()) {
                        addPair(own, part, standInsOf(own, part), how, turn);
                        continue;
                    }
                }
                // The calls of a fusion each have the input that they share.
                const bool isOwnInput = !axis && own.io() == Direction::Input && all.kind == StandIns::Kind::Part;
                const StandIns*& standIns = made[&all];
                if (standIns == nullptr) {
                    standIns = standInsOf(isOwnInput ? ours[rank].front() : own, all);
                }
                addPair(own, all, standIns, how, turn);
            }
        }
    }

    /// Null if none are needed.
    const StandIns* standInsOf(const TensorView& own, const Counterparts& counterparts) {
        const TensorView* only = counterparts.subject.onlyTensor();
        StandIns standIns{.kind = counterparts.kind, .pools = m_resolver.pools()};
        if (only == nullptr || only->id() != own.id()) {
            standIns.subject = makeTensor(counterparts.subject, m_resolver.pools());
            if (standIns.kind == StandIns::Kind::Part) {
                standIns.kind =
                    counterparts.subject.isSum() || only != nullptr ? StandIns::Kind::Summed : StandIns::Kind::Joined;
            }
        }
        if (counterparts.reference.onlyTensor() == nullptr) {
            standIns.reference = makeTensor(counterparts.reference, m_resolver.pools());
        }
        for (const Assembly::Part& part : counterparts.subject.parts) {
            standIns.ranks.add(part.tensor.place().rank.value_or(0));
        }
        if (!standIns.subject && !standIns.reference) {
            return nullptr;
        }
        return m_result.standIns.emplace_back(std::make_shared<const StandIns>(std::move(standIns))).get();
    }

    void addPair(const TensorView& own, const Counterparts& counterparts, const StandIns* standIns, MatchedBy how,
                 std::uint32_t turn) {
        m_result.pairs.push_back({own.id(), counterparts.reference.parts.front().tensor.id(), how, turn, standIns});
    }

    void leaveUnresolved(const Tensors& ours) {
        m_resolver.giveUp();
        for (const std::vector<TensorView>& ofRank : ours) {
            std::ranges::transform(ofRank, std::back_inserter(m_result.unresolved), &TensorView::id);
        }
    }

    PeerCalls m_ours;
    PeerCalls m_theirs;
    SplitResolver m_resolver;
    const Job& m_job;
    std::unordered_set<std::uint64_t> m_modulesOfStages;
    SplitPairs m_result;
};

} // namespace

SplitPairs resolveSplits(const Operators& subject, const Operators& reference, const PlacePair& places,
                         std::span<const TensorPair> pairs, std::span<const Fusion> fusions, const Job& job) {
    return SplitPairer(subject, reference, places, job).run(pairs, fusions, places.isSplitDifferently);
}

} // namespace dumpscope
