#include <gramsmith/experiments/results/row_formats.hpp>
#include <gramsmith/experiments/results/run_plan.hpp>
#include <gramsmith/framework/base/memory.hpp>
#include <gramsmith/framework/base/threads.hpp>

#include "study_design.hpp"
#include "watcher.hpp"

namespace gramsmith::detail {
namespace {

/// The names of the columns, and a list of cells for each row, as JSON.
std::string json_of_table(const RowTable& table) {
  std::string rows;
  for (std::size_t place = 0; place < table.rows; ++place) {
    const Json row = table.row(place);
    Json cells = Json::array();
    for (const std::string& column : table.columns) {
      cells.push_back(row.at(column));
    }
    rows.append(place > 0 ? "," : "") += as_text(cells);
  }
  return concat('[', as_text(table.columns), ",[", rows, "]]");
}

Published run_request(const nb::dict& request, nb::handle callback) {
  const Watcher watcher{nb::none()};
  StudyOptions options{.out = nb::cast<std::optional<std::string>>(request["out"]),
                       .threads = nb::cast<std::optional<std::size_t>>(request["threads"])};
  options.observer = [&](const StudyProgress& progress) {
    watcher.answer_signals();
    if (!callback.is_none()) {
      const nb::gil_scoped_acquire with_gil;
      callback(progress.done, progress.total);
    }
    return Control::proceed;
  };
  try {
    const Design design = design_of_request(request);
    return without_gil([&] {
      // The BLAS rounds differently with each number of threads.
      const SerialBlas serial;
      const StudyPlan plan = make_plan(design, options);
      check_presentation(plan);
      const std::size_t fitting = std::max<std::size_t>(trials_fitting(node_memory(), plan), 1);
      const std::size_t threads =
          threads_for(plan, std::min(options.threads.value_or(usable_cores()), fitting));
      return run_plan(plan, describe_study(plan), options, {threads});
    });
  } catch (const OptionError& error) {
    throw InputError(error.message().spell(as_study_argument));
  }
}

nb::dict export_texts(const Published& published) {
  const StudyResult& result = published.result;
  nb::dict texts;
  texts["trials"] = json_of_table(trials_table(result.trials));
  texts["effects"] = json_of_table(effects_table(result.effects));
  texts["ranks"] = json_of_table(ranks_table(result.ranks));
  texts["summary"] = result.summary;
  texts["warnings"] = Json::parse(as_text(result.warnings)).get<Texts>();
  for (const char* extension : {"tex", "md", "html"}) {
    texts[extension] = tables_as(published.tables, extension);
  }
  return texts;
}

std::string page_of(const Published& published) {
  Document report = published.report;
  const nb::gil_scoped_release released;
  draw_figures(report);
  return to_html_fragment(report);
}

}  // namespace

void bind_studies(nb::module_& module) {
  nb::class_<Published>(module, "Published").def("texts", export_texts).def("page", page_of);
  module.def("study", run_request, nb::arg(), nb::arg().none());
}

}  // namespace gramsmith::detail
