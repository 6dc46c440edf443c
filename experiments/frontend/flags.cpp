#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/frontend/flags.hpp>
#include <gramsmith/experiments/pipeline/kind.hpp>
#include <gramsmith/experiments/pipeline/learners.hpp>
#include <gramsmith/experiments/pipeline/named_methods.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/learners/affinities/metric_learning.hpp>
#include <gramsmith/learners/classification/propagation.hpp>
#include <gramsmith/learners/methods/smkl.hpp>

namespace gramsmith::detail {

CLI::Validator whole_number(std::uint64_t least) {
  return {[least](std::string& text) {
            const auto count = parse_count(text);
            if (!count || *count < least) {
              return concat("'", text, "' is not a whole number of ", least, " or more");
            }
            text = std::to_string(*count);
            return std::string();
          },
          ""};
}

CLI::IsMember one_of(const std::vector<std::string>& names) {
  return CLI::IsMember(names, CLI::ignore_case);
}

bool has_automatic_method(const CLI::App& command) {
  return command.get_name() == "cluster" || command.get_name() == "classify";
}

void add_column_options(CLI::App& command, Settings& settings) {
  auto* column =
      command.add_option("--label-column", settings.label_column,
                         "The column or variable of true classes, or 'last'; for scoring only");
  if (command.get_name() != "forge") {
    command.add_option("--truth", settings.truth, "A file of true classes; for scoring only")
        ->excludes(column);
  }
  command.add_option("--id-column", settings.id_column,
                     "The column that names the rows, by its name or its number from 1, or 'none'");
  command.add_option("--weight-column", settings.weight_column,
                     "The column of an edge list that holds the weights, or 'none'");
  command.add_option("--drop", settings.drop, "Columns to leave out, as in batch,date or 2-5")
      ->delimiter(',')
      ->allow_extra_args(false);
  command
      .add_option("--feature-columns", settings.feature_columns,
                  "The only columns to take as features, in this order")
      ->delimiter(',')
      ->allow_extra_args(false);
  command
      .add_option("--missing", settings.missing,
                  concat("What an empty cell among the features gets [",
                         command.get_name() == "predict" ? "as for the model" : "refuse", "]"))
      ->transform(one_of(missing_names()));
  command
      .add_option("--decimal-mark", settings.decimal_mark,
                  "For numbers such as 1.234; the other mark then stands between thousands")
      ->transform(one_of({"point", "comma"}));
}

void add_input_options(CLI::App& command, Settings& settings) {
  command.option_defaults()->group("Input");
  command.add_option("--kind", settings.kind, "What the input is; inferred when that is plain")
      ->transform(one_of({data_kind_names.begin(), data_kind_names.end()}));
  add_column_options(command, settings);
  command
      .add_option("--affinity", settings.affinity,
                  command.get_name() == "forge"
                      ? "The graph of the points [knn]"
                      : "The graph of the points [adaptive, or entropic for distances]")
      ->transform(one_of(affinity_names()));
  command
      .add_option("--neighbors", settings.neighbors,
                  concat("For all but gaussian [", KnnAffinity{}.neighbors, "]"))
      ->transform(whole_number(1));
  command
      .add_option(
          "--dimensions", settings.dimensions,
          concat("For adaptive: the most principal components [", MetricOptions{}.dimensions, "]"))
      ->transform(whole_number(1));
  command.add_option("--bandwidth", settings.bandwidth, "For gaussian [the mean distance]");
  auto* scaled = command.add_flag_callback(
      "--standardize", [&settings] { settings.standardize = true; },
      "Scale features to unit variance [for SMKL, unless they are sparse; adaptive chooses its own "
      "scaling]");
  command
      .add_flag_callback(
          "--no-standardize", [&settings] { settings.standardize = false; },
          "Keep the features' units")
      ->excludes(scaled);
}

void add_input_files(CLI::App& command, Settings& settings) {
  command
      .add_option("input", settings.inputs,
                  "A table, an edge list, .npy, .npz, .mat, .mtx, ARFF, LIBSVM, GML or PHYLIP; "
                  "text may be gzipped, and - is standard input; FILE:VARIABLE picks a variable; "
                  "several for views or kernels")
      ->required();
  add_input_options(command, settings);
}

void add_method_options(CLI::App& command, Settings& settings) {
  command.option_defaults()->group("Method");
  auto* method = command
                     .add_option("--method", settings.method,
                                 concat("How to forge the graph [",
                                        has_automatic_method(command) ? "none" : "nlk", "]"))
                     ->transform(one_of(method_names()));
  auto* sets =
      command
          .add_option(
              "--constraints", settings.constraints,
              "Sets to add to a --method, or alone, as in psd,trace-norm=3; see gramsmith list")
          ->delimiter(',')
          ->allow_extra_args(false);
  command.add_option("--objective", settings.objective, "What --constraints minimises [frobenius]")
      ->needs(sets)
      ->excludes(method);
  auto* radius = command.add_option("--trace-norm", settings.trace_norm,
                                    "NLK's radius; larger gives a higher rank [k for cluster]");
  command
      .add_option("--trace-fraction", settings.trace_fraction,
                  "The radius as a share of the input's trace norm [else about 0.5]")
      ->excludes(radius);
  command
      .add_option("--normalize", settings.normalize,
                  command.get_name() == "forge"
                      ? "Scale by the degrees before forging [symmetric for NLK, else none]"
                      : "Scale the graph by its degrees, whatever the method [symmetric]")
      ->transform(one_of(normalization_names()));
  command.option_defaults()->group("SMKL");
  command.add_option("--alpha", settings.alpha,
                     concat("The weight of the cluster or label term [", default_alpha, "]"));
  command.add_option(
      "--beta", settings.beta,
      concat("How closely the consensus keeps to the kernels [", Consensus{}.beta, "]"));
  command.add_option(
      "--gamma", settings.gamma,
      concat("The weight of the graph's squared norm [", SelfExpression{}.gamma(), "]"));
  if (command.get_name() != "classify") {
    command.add_flag("--adapt-alpha", settings.adapt_alpha,
                     "Change alpha until the graph has exactly k components");
  }
}

void add_learner_options(CLI::App& command, Settings& settings) {
  command.option_defaults()->group("Learner");
  command.add_option("--learner", settings.learner, "How labels spread [adaptive]")
      ->transform(one_of(learner_names()));
  command.add_flag("--class-mass", settings.class_mass,
                   "For gfhf: keep the classes in the labels' proportions");
  command.add_option(
      "--spread", settings.spread,
      concat("For lgc: how far labels travel, between 0 and 1 [", LGC{}.spread(), "]"));
}

void add_cut_options(CLI::App& command, Settings& settings) {
  command.add_flag("--keep-strays", settings.keep_strays,
                   "Cut as published, so that isolated nodes and tiny groups may take a cluster");
}

void add_solver_options(CLI::App& command, Settings& settings) {
  command.option_defaults()->group("Solver");
  command.add_option("--algorithm", settings.algorithm, "The tuned path, or the NLK paper's")
      ->transform(one_of(algorithm_names()))
      ->capture_default_str();
  command.add_option("--storage", settings.storage, "n by n matrices, or a low-rank factor")
      ->transform(one_of(storage_names()))
      ->capture_default_str();
  command
      .add_option("--precision", settings.precision, "Of a factor: single where safe, or double")
      ->transform(one_of(precision_names()))
      ->capture_default_str();
  command.add_option("--tolerance", settings.tolerance,
                     concat("Relative distance to the optimum [", Options{}.tolerance, "; SMKL ",
                            AlternatingOptions{}.tolerance, "]"));
  command
      .add_option("--max-iterations", settings.max_iterations,
                  concat("The iteration limit [", Options{}.max_iterations, "; SMKL ",
                         AlternatingOptions{}.max_iterations, " rounds]"))
      ->transform(whole_number(1));
  command.add_option("--time-limit", settings.solver.time_limit, "For the solve, in seconds");
}

}  // namespace gramsmith::detail
