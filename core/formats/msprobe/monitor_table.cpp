#include "core/formats/msprobe/monitor_table.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/formats/csv.h"
#include "core/formats/damage_log.h"
#include "core/formats/dump_file.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace dumpscope::msprobe {
namespace {

constexpr auto kKindsOfVersion1 = std::to_array<std::string_view>(
    {"actv", "actv_grad", "grad_unreduced", "grad_reduced", "param_origin", "param_updated", "exp_avg", "exp_avg_sq"});
constexpr auto kKindsOfVersion2 =
    std::to_array<std::string_view>({"module", "weight_grad", "optimizer", "param", "cc"});
constexpr auto kOtherKinds = std::to_array<std::string_view>(
    {"attention_hook", "linear_hook", "moe_router_weight_hook", "moe_router_logit_hook"});

/// The header must end within this.
constexpr std::uint64_t kHeadSize = 4 * kKiB;

using Column = std::optional<std::size_t>;

struct Header {
    char separator = ',';
    std::size_t width = 0;
    /// Where the rows begin.
    std::uint64_t end = 0;
    /// Version 1 rounds to decimals, and has shapes.
    bool isVersion1 = false;
    std::size_t step = 0;
    std::size_t name = 0;
    Column virtualStage;
    Column scope;
    Column microStep;
    Column min;
    Column max;
    Column mean;
    Column norm;
    Column nans;
    Column shape;
    Column dtype;
};

std::optional<Header> headerOf(CsvCells cells) {
    const auto find = [&](std::string_view title) {
        const auto cell = std::ranges::find_if(cells, [&](std::string_view c) { return equalsIgnoringCase(c, title); });
        return cell != cells.end() ? Column(cell - cells.begin()) : std::nullopt;
    };
    const Column step = find("step");
    const Column name = find("name") ? find("name") : find("module_name");
    if (!step || !name) {
        return std::nullopt;
    }
    return Header{.width = cells.size(),
                  .isVersion1 = find("name").has_value(),
                  .step = *step,
                  .name = *name,
                  .virtualStage = find("vpp_stage"),
                  .scope = find("scope"),
                  .microStep = find("micro_step"),
                  .min = find("min"),
                  .max = find("max"),
                  .mean = find("mean"),
                  .norm = find("norm"),
                  .nans = find("nans"),
                  .shape = find("shape"),
                  .dtype = find("dtype")};
}

Result<Header> readHeader(const File& file, CsvSplitter& splitter) {
    RETURN_IF_ERROR(refuseLargerThan(file, kMaxCsvFileSize));
    Buffer scratch;
    ASSIGN_OR_RETURN(const Bytes head, file.view(0, std::min(file.size(), kHeadSize), scratch));
    const std::string_view text = asText(head);
    for (CsvLines lines(text); lines.next();) {
        const char separator = firstSeparator(lines.text());
        const Result<CsvCells> cells = splitter.split(lines.text(), separator);
        if (!cells && lines.text().find('\0') != std::string_view::npos) {
            return file.fail(lines.at(cells.error().message));
        }
        if (std::optional<Header> header = cells ? headerOf(*cells) : std::nullopt) {
            header->separator = separator;
            header->end = static_cast<std::uint64_t>(lines.text().data() + lines.text().size() - text.data());
            return *header;
        }
    }
    return file.fail(
        Message("not a table of msprobe's monitor: no header with the columns step and name or module_name"));
}

/// The rest of the file, if the section reaches past its end.
Result<std::string_view> textOf(const File& file, const Header& header, FileSection section, Buffer& scratch) {
    const std::uint64_t offset = std::min(std::max(section.offset, header.end), file.size());
    ASSIGN_OR_RETURN(const Bytes bytes, file.view(offset, std::min(section.size, file.size() - offset), scratch));
    return asText(bytes);
}

std::optional<std::int64_t> stepOf(const Header& header, CsvCells cells) {
    const auto step = header.step < cells.size() ? parseCsvCount(cells[header.step]) : std::nullopt;
    return step && *step <= INT64_MAX ? std::optional(static_cast<std::int64_t>(*step)) : std::nullopt;
}

/// The text of the step's cell, without splitting the line. Empty if a quotation mark is in the way.
std::string_view peekStep(const Header& header, std::string_view line) {
    std::size_t start = 0;
    for (std::size_t column = 0; column < header.step; ++column) {
        start = line.find(header.separator, start);
        if (start == std::string_view::npos) {
            return {};
        }
        ++start;
    }
    if (line.substr(0, start).find('"') != std::string_view::npos) {
        return {};
    }
    return line.substr(start, line.find(header.separator, start) - start);
}

/// 6 for "0.000689", "6.89e-04" and "1e-06".
int decimalsOf(std::string_view number) {
    const std::size_t exponent = std::min(number.find_first_of("eE"), number.size());
    const std::size_t mark = number.find_first_of(".,");
    const int written = mark < exponent ? static_cast<int>(exponent - mark - 1) : 0;
    return written - parseNumber<std::int16_t>(number.substr(std::min(exponent + 1, number.size()))).value_or(0);
}

bool isNan(const std::optional<double>& figure) {
    return figure && std::isnan(*figure);
}

struct Figures {
    std::optional<double> min;
    std::optional<double> max;
    std::optional<double> mean;
    std::optional<double> norm;
    std::optional<double> nans;
};

/// "nan" also stands for a figure that could not be computed, which shows where no NaN was counted.
void dropMissingFigures(Figures& figures) {
    if (figures.nans != 0) {
        return;
    }
    // Infinities of both signs have NaN as their mean.
    const bool mayHaveBothInfinities = figures.max.value_or(HUGE_VAL) == HUGE_VAL;
    if (isNan(figures.mean) && !mayHaveBothInfinities) {
        figures.mean.reset();
    }
    for (std::optional<double>* figure : {&figures.min, &figures.max, &figures.norm}) {
        if (isNan(*figure)) {
            figure->reset();
        }
    }
}

std::optional<RecordedStatistics> statisticsOf(Figures figures, bool sumsInFloat64) {
    dropMissingFigures(figures);
    RecordedStatistics statistics{.min = figures.min,
                                  .max = figures.max,
                                  .mean = figures.mean,
                                  .norm = figures.norm,
                                  .extremesShowNonFinite = true};
    if (figures.nans >= 0 && figures.nans <= kMaxElements) {
        statistics.nan = static_cast<std::uint64_t>(*figures.nans);
    }
    if (!figures.min && !figures.max && !figures.mean && !figures.norm && !statistics.nan) {
        return std::nullopt;
    }
    // Sums in float64 do not overflow, so they show what the user did not ask for extremes to show.
    const bool sumsAreBad = !std::isfinite(figures.mean.value_or(0)) || !std::isfinite(figures.norm.value_or(0));
    if (sumsInFloat64 && sumsAreBad && !figures.min && !figures.max && !isNan(figures.norm)) {
        statistics.min = std::nan("");
        statistics.max = std::nan("");
        statistics.nanMayBeInfinity = true;
    }
    return statistics;
}

class RowReader {
public:
    RowReader(const Header& header, CsvSplitter& splitter) : m_header(header), m_splitter(splitter) {}

    /// With `mayBeNewer`, the job may have added the row of a later step since the file was split.
    void read(std::string_view line, bool mayBeNewer) {
        if (const Result<> outcome = addRow(line, mayBeNewer); !outcome) {
            m_damage.add(Message("the row {} was left out: {}", excerpt(line), outcome.error().message));
        }
    }

    /// For the row that was read last, if it has no line end.
    void warnOfCutLastCell(std::string_view line) {
        const Column last = m_header.width - 1;
        const bool isReal =
            last == m_header.min || last == m_header.max || last == m_header.mean || last == m_header.norm;
        const bool endsInNumber = line.find_last_of("0123456789.") == line.size() - 1;
        if (isReal && m_cells.size() == m_header.width && endsInNumber) {
            m_damage.add(
                Message("the file has no last line end, so the value {} may be cut short", excerpt(m_cells.back())));
        }
    }

    MonitorRows finish(const std::string& path) {
        for (MonitorRow& row : m_rows) {
            if (m_header.isVersion1 && row.tensor.recorded) {
                row.tensor.recorded->rounding = rounding();
            }
        }
        return {std::move(m_rows), m_damage.error(path)};
    }

private:
    /// The number of decimals is a setting that the file does not record. A few short figures say nothing about it.
    double rounding() const {
        constexpr int kDefaultDecimals = 6;
        constexpr std::size_t kEnoughFractions = 8;
        const int decimals = m_fractions < kEnoughFractions ? std::max(m_decimals, kDefaultDecimals) : m_decimals;
        return 0.5 * std::pow(10.0, -decimals);
    }

    Result<> addRow(std::string_view line, bool mayBeNewer) {
        ASSIGN_OR_RETURN(m_cells, m_splitter.split(line, m_header.separator));
        const std::optional<std::int64_t> step = stepOf(m_header, m_cells);
        if (!step && headerOf(m_cells)) {
            return {};
        }
        if (m_cells.size() != m_header.width) {
            return fail(
                Message("its number of cells is {}, and that of the header {}", m_cells.size(), m_header.width));
        }
        if (!step) {
            return fail(Message("its step is not a whole number"));
        }
        if (mayBeNewer && m_step && *step > *m_step) {
            return {};
        }
        if (m_step.value_or(*step) != *step) {
            return fail(Message("it is not of step {}", *m_step));
        }
        m_step = step;
        ASSIGN_OR_RETURN(const Figures figures, readFigures());
        const std::optional<Shape> shape = parseShape(cell(m_header.shape));
        const bool isNoTensor = equalsIgnoringCase(cell(m_header.shape), "nan");
        // Version 2 has no shape to show it, but then it cannot count either.
        const bool lacksEverything = isNan(figures.nans) && !shape && std::isnan(figures.max.value_or(NAN)) &&
                                     std::isnan(figures.norm.value_or(NAN));
        if (isNoTensor || lacksEverything) {
            return {};
        }
        MonitorRow& row =
            m_rows.emplace_back(MonitorRow{.name = std::string(m_cells[m_header.name]),
                                           .scope = lowerCase(cell(m_header.scope)),
                                           .virtualStage = parseCsvCount(cell(m_header.virtualStage)).value_or(0),
                                           .microStep = parseCsvCount(cell(m_header.microStep))});
        row.tensor.array.spec.setType(cell(m_header.dtype));
        row.tensor.array.spec.shape = shape;
        if (!shape || elementCount(*shape) != 0) {
            row.tensor.recorded = statisticsOf(figures, m_header.isVersion1);
        }
        row.tensor.content = row.tensor.recorded ? Content::Statistics : Content::NotDumped;
        return {};
    }

    std::string_view cell(Column column) const { return column ? m_cells[*column] : std::string_view(); }

    Result<Figures> readFigures() {
        Figures figures;
        for (const auto& [column, figure] :
             {std::pair(m_header.min, &figures.min), std::pair(m_header.max, &figures.max),
              std::pair(m_header.mean, &figures.mean), std::pair(m_header.norm, &figures.norm),
              std::pair(m_header.nans, &figures.nans)}) {
            const std::string_view text = cell(column);
            if (text.empty()) {
                continue;
            }
            *figure = parseCsvReal(text);
            if (!*figure) {
                return fail(Message("{} is not a number", excerpt(text)));
            }
            if (std::isfinite(**figure) && **figure != std::floor(**figure)) {
                ++m_fractions;
                m_decimals = std::max(m_decimals, decimalsOf(text));
            }
        }
        return figures;
    }

    const Header& m_header;
    CsvSplitter& m_splitter;
    CsvCells m_cells;
    std::optional<std::int64_t> m_step;
    std::vector<MonitorRow> m_rows;
    DamageLog m_damage;
    std::size_t m_fractions = 0;
    int m_decimals = 0;
};

std::optional<std::string_view> findKind(std::span<const std::string_view> kinds, std::string_view text) {
    const auto kind = std::ranges::find_if(kinds, [&](std::string_view k) { return equalsIgnoringCase(k, text); });
    return kind != kinds.end() ? std::optional(*kind) : std::nullopt;
}

} // namespace

std::optional<MonitorFileName> parseMonitorFileName(std::string_view name) {
    const std::string_view stem = stemOf(name, ".csv").value_or("");
    const std::string_view range = afterLast(stem, '_');
    const std::size_t dash = range.find('-');
    if (dash == std::string_view::npos || range.size() == stem.size()) {
        return std::nullopt;
    }
    const std::string_view kindText = stem.substr(0, stem.size() - range.size() - 1);
    const std::optional<std::int64_t> labelled = numberAfter(range.substr(0, dash), "step");
    const std::optional<std::int64_t> first = labelled ? labelled : numberOf(range.substr(0, dash));
    const std::optional<std::int64_t> last = numberOf(range.substr(dash + 1));
    if (!first || !last) {
        return std::nullopt;
    }
    MonitorFileName parsed{.version = labelled ? 2 : 1, .firstStep = *first, .lastStep = *last};
    std::optional<std::string_view> kind =
        labelled ? findKind(kKindsOfVersion2, kindText) : findKind(kKindsOfVersion1, kindText);
    if (!kind) {
        kind = findKind(kOtherKinds, kindText);
        parsed.hasStatistics = false;
    }
    if (!kind) {
        return std::nullopt;
    }
    parsed.kind = *kind;
    return parsed;
}

Result<StepSections> findMonitorSteps(const std::string& path) {
    ASSIGN_OR_RETURN(const File file, File::open(path));
    CsvSplitter splitter;
    ASSIGN_OR_RETURN(const Header header, readHeader(file, splitter));
    Buffer scratch;
    ASSIGN_OR_RETURN(const std::string_view text, textOf(file, header, {0, UINT64_MAX}, scratch));
    StepSections sections;
    std::optional<std::int64_t> current;
    FileSection* open = nullptr;
    std::string_view currentText;
    // A damaged row stays with the rows before it, and is reported when they are read.
    for (CsvLines lines(text); lines.next();) {
        const std::string_view stepText = peekStep(header, lines.text());
        if (!stepText.empty() && stepText == currentText) {
            continue;
        }
        const Result<CsvCells> cells = splitter.split(lines.text(), header.separator);
        const bool isWhole = cells && cells->size() == header.width;
        const std::optional<std::int64_t> step = isWhole ? stepOf(header, *cells) : std::nullopt;
        if (!step || step == current) {
            continue;
        }
        std::uint64_t offset = header.end;
        if (open != nullptr) {
            offset += static_cast<std::uint64_t>(lines.text().data() - text.data());
            open->size = offset - open->offset;
        }
        open = &sections[*step].emplace_back(FileSection{offset, UINT64_MAX});
        current = step;
        currentText = stepText;
    }
    if (sections.empty()) {
        return file.fail(Message("no row has a step and as many cells as the header"));
    }
    return sections;
}

Result<MonitorRows> readMonitorRows(const std::string& path, std::span<const FileSection> sections) {
    ASSIGN_OR_RETURN(const File file, File::open(path));
    CsvSplitter splitter;
    ASSIGN_OR_RETURN(const Header header, readHeader(file, splitter));
    RowReader reader(header, splitter);
    Buffer scratch;
    for (const FileSection& section : sections) {
        ASSIGN_OR_RETURN(const std::string_view text, textOf(file, header, section, scratch));
        for (CsvLines lines(text); lines.next();) {
            reader.read(lines.text(), section.offset > 0 && section.size == UINT64_MAX);
            if (!lines.ended()) {
                reader.warnOfCutLastCell(lines.text());
            }
        }
    }
    return reader.finish(path);
}

} // namespace dumpscope::msprobe
