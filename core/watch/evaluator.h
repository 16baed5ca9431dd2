#pragma once

#include "core/catalog/overflows.h"
#include "core/catalog/previous_step.h"
#include "core/watch/reading.h"
#include "core/watch/value_cache.h"
#include "core/watch/watchpoint.h"
#include "core/watch/wrong_results.h"

namespace dumpscope {

/// A watchpoint with its parameters looked up, ready to be applied a million times.
struct Rule {
    struct Test {
        const Parameter* parameter;
        Number threshold;
    };

    explicit Rule(const Watchpoint& watchpoint);

    std::vector<Test> tests;
    ValueRange range;
    Tolerance tolerance;
    double epsilon;
    bool nanIsEqual;
    bool onlyInFirstStep;

    bool measures(Quantity quantity) const;
    bool usesPreviousStep() const { return needsPreviousStep(tests.front().parameter->quantity); }
};

struct Verdict {
    bool hit = false;
    /// For a hit, what limits it. Otherwise why the tensor does not count as passed.
    Reason reason = Reason::None;
};

/// Applies rules to the tensors of one catalog, from what is known at the time. It reads no file.
class Evaluator {
public:
    explicit Evaluator(Catalog catalog, std::shared_ptr<ValueCache> values = std::make_shared<ValueCache>());

    /// One for `catalog` that keeps what is still true of `earlier`, which may be null.
    static std::shared_ptr<const Evaluator> after(const std::shared_ptr<const Evaluator>& earlier,
                                                  const Catalog& catalog);

    /// The same with all that has been scanned by now.
    std::shared_ptr<const Evaluator> latest() const;

    /// The same with these results of a verification of its catalog, or with none.
    std::shared_ptr<const Evaluator> with(std::shared_ptr<const WrongResults> results) const;

    /// Null unless it was given them.
    const WrongResults* wrongResults() const { return m_wrongResults.get(); }
    const Catalog& catalog() const { return m_catalog; }
    const Overflows& overflows() const { return m_index->overflows; }
    ValueCache& values() const { return *m_values; }
    /// Worked out at the first call.
    const PreviousSteps& previousSteps() const;

    Reading read(const TensorView& tensor, const Rule& rule, Quantity quantity) const;
    Verdict judge(const TensorView& tensor, const Rule& rule) const;
    /// False for an empty tensor, and after the first step for a rule about that step.
    bool isSubjectOf(const TensorView& tensor, const Rule& rule) const;

    /// The tensor of the previous step, if the two can be compared element by element.
    std::optional<TensorView> comparablePrevious(const TensorView& tensor) const;

private:
    /// What a scan does not change.
    struct Index {
        explicit Index(Catalog snapshot) : catalog(std::move(snapshot)), overflows(catalog) {}

        Catalog catalog;
        Overflows overflows;
        std::once_flag previousOnce;
        std::optional<PreviousSteps> previousSteps;
    };

    Reading readAgainstPrevious(const TensorView& tensor, const Rule& rule, Quantity quantity) const;
    Reading readChange(const TensorView& tensor, const TensorView& previous, const Rule& rule, Quantity quantity) const;

    Catalog m_catalog;
    std::shared_ptr<Index> m_index;
    std::shared_ptr<ValueCache> m_values;
    std::shared_ptr<const WrongResults> m_wrongResults;
};

} // namespace dumpscope
