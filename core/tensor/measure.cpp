#include "core/tensor/measure.h"

#include "core/tensor/block_walk.h"

namespace dumpscope {
namespace {

/// No layout cuts so few elements up.
constexpr std::int64_t kSurelyOneBlock = 4096;

struct SeriesAnswers {
    std::vector<Answers> members;

    void merge(const SeriesAnswers& other) {
        for (std::size_t i = 0; i < members.size(); ++i) {
            members[i].merge(other.members[i]);
        }
    }
};

Answers blankAnswers(const Questions& questions) {
    return {.inRange = std::vector<std::uint64_t>(questions.ranges.size()),
            .close = std::vector<bool>(questions.tolerances.size(), true)};
}

void addChange(Answers& answers, const Questions& questions, const Elements& current, const Elements& previous) {
    const Change change = measureChange(current, previous);
    answers.change.merge(change);
    for (std::size_t i = 0; i < questions.tolerances.size(); ++i) {
        if (answers.close[i] && change.absDifference > 0) {
            answers.close[i] = finiteAllClose(current, previous, questions.tolerances[i]);
        }
    }
}

void repeat(Answers& answers, std::uint64_t times) {
    answers.summary.repeat(times);
    for (std::uint64_t& count : answers.inRange) {
        count *= times;
    }
    const Change once = answers.change;
    answers.change = {once.finite * times, once.absDifference * static_cast<long double>(times),
                      once.absPrevious * static_cast<long double>(times), once.nanInBoth * times,
                      once.sameInfinity * times};
}

} // namespace

void Answers::merge(const Answers& other) {
    summary.merge(other.summary);
    change.merge(other.change);
    for (std::size_t i = 0; i < inRange.size(); ++i) {
        inRange[i] += other.inRange[i];
    }
    for (std::size_t i = 0; i < close.size(); ++i) {
        close[i] = close[i] && other.close[i];
    }
}

std::uint64_t bytesToRead(const TensorForm& form) {
    return static_cast<std::uint64_t>(form.unorderedLayout().count()) * traits(form.type()).bytes();
}

Result<Summary> summarizeTensor(const TensorSource& source, const Job& job, ProgressMeter* meter) {
    // Most tensors are one block, and there can be a million of them.
    const Layout& layout = source.form->unorderedLayout();
    if (const Region all = wholeRegion(layout.shape());
        meter == nullptr && source.form->repeats() == 1 &&
        std::max(layout.count(), layout.span(all).size()) <= kSurelyOneBlock) {
        ASSIGN_OR_RETURN(const Elements elements, threadReader().readUnordered(source, all));
        return summarize(elements, source.form->originalType());
    }
    const SeriesMember only{source, {.summary = true}};
    ASSIGN_OR_RETURN(const std::vector<Answers> answers, measureSeries({&only, 1}, job, meter));
    return answers.front().summary;
}

Result<std::vector<Answers>> measureSeries(std::span<const SeriesMember> series, const Job& job, ProgressMeter* meter) {
    const TensorForm& form = *series.front().source.form;
    SeriesAnswers blank;
    for (const SeriesMember& member : series) {
        blank.members.push_back(blankAnswers(member.questions));
    }
    const auto addBlock = [&](SeriesAnswers& part, const Region& block) -> Result<> {
        Elements previous{};
        for (std::size_t i = 0; i < series.size(); ++i) {
            const Questions& questions = series[i].questions;
            Answers& answers = part.members[i];
            ASSIGN_OR_RETURN(const Elements current, threadReader(i % 2).readUnordered(series[i].source, block));
            if (questions.summary) {
                answers.summary.merge(summarize(current, form.originalType()));
            }
            for (std::size_t range = 0; range < questions.ranges.size(); ++range) {
                answers.inRange[range] += countInRange(current, questions.ranges[range]);
            }
            if (questions.change && i > 0) {
                addChange(answers, questions, current, previous);
            }
            previous = current;
        }
        if (meter != nullptr) {
            meter->advance(previous.bytes.size() * series.size());
        }
        return {};
    };
    ASSIGN_OR_RETURN(SeriesAnswers all, mergeOverBlocks(form, blank, job.stop, addBlock));
    for (Answers& answers : all.members) {
        repeat(answers, static_cast<std::uint64_t>(form.repeats()));
    }
    return std::move(all.members);
}

Result<Answers> measureAcrossForms(const SeriesMember& current, const TensorSource& previous, const Job& job) {
    const TensorForm& form = *current.source.form;
    const auto slabs = splitInLogicalOrder(wholeRegion(form.layout().shape()), elementsIn(4 * kBlockBytes, form));
    return mergeOverRegions(slabs, blankAnswers(current.questions), [&](Answers& part, const Region& slab) -> Result<> {
        if (job.stopped()) {
            return cancelled();
        }
        ASSIGN_OR_RETURN(const Elements now, threadReader(0).readLogical(current.source, slab));
        ASSIGN_OR_RETURN(const Elements before, threadReader(1).readLogical(previous, slab));
        addChange(part, current.questions, now, before);
        return {};
    });
}

} // namespace dumpscope
