#include <gramsmith/experiments/ablation/listed_method.hpp>
#include <gramsmith/experiments/cli/commands.hpp>
#include <gramsmith/experiments/files/binary/variables.hpp>
#include <gramsmith/experiments/frontend/constraints.hpp>
#include <gramsmith/experiments/frontend/objective_text.hpp>
#include <gramsmith/experiments/study_files/study_data.hpp>

namespace gramsmith::detail {

Design design_ablation(AblateSettings settings) {
  choose_default_method(settings.pipeline);
  const Settings& given = settings.pipeline;
  const MethodConfig whole = catalogue_config(given, listed_parts(given));
  Texts terms;
  if (given.objective) {
    std::ranges::transform(parse_sum(*given.objective), std::back_inserter(terms), &Summand::text);
  }
  const Ablation ablation = ablation_of(whole, terms, settings.leave_one_out, settings.radii);
  const bool splits = !settings.protocol.labels.empty();
  if (!splits) {
    settings.protocol.labels = Protocol{}.labels;
  }
  check_protocol(settings.protocol);

  std::deque<DataSpec> data;
  data.push_back(read_data(Source::parse(given.inputs.front()).file.stem().string(), given));
  Design design =
      design_of(ablation, std::move(data), settings.protocol, whole.method.needs.labels || splits);
  if (splits && design.clusters()) {
    reject("--labelled needs a learner that classifies, such as gfhf");
  }
  design.graphs.front().settings = given;
  if (given.keep_strays && !design.clusters()) {
    reject("--keep-strays is for the learner ncut");
  }
  design.learners.front().settings.keep_strays = given.keep_strays;
  design.learners.front().settings.refine = given.refine;
  return design;
}

}  // namespace gramsmith::detail
