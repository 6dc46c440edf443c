#pragma once

#include <optional>
#include <span>
#include <vector>

#include <armadillo>

#include <gramsmith/framework/model/result.hpp>
#include <gramsmith/solvers/directed/entry_table.hpp>
#include <gramsmith/solvers/feasibility/contradictions.hpp>
#include <gramsmith/solvers/proximal/row_function.hpp>

namespace gramsmith::detail {

/// The prox of a group's parts on the entries and the row sums of a directed graph. Each row is
/// z_j = clamp(prox(b_j + τ)), for the one shift τ that suits its sum.
class RowStep {
 public:
  /// The problem and the input must outlive it.
  RowStep(const Problem& problem, Group group, const InputMatrix& input, bool on_list);

  [[nodiscard]] const EntryTable& table() const { return table_; }

  /// Sets that leave an entry or a row no value.
  [[nodiscard]] std::optional<Conflict> contradiction() const;

  /// No graph in its sets has a larger norm.
  [[nodiscard]] double norm_limit() const;

  /// On the table's entries. The step may be infinite if the terms curve.
  void prox(std::span<double> entries, double step);
  /// The same on a matrix.
  void prox(arma::mat& graph, double step);

  /// Finds its sets' multipliers. The last prox must have been that of `point`.
  void report(arma::vec point, double step, std::vector<SetReport>& reports);

 private:
  /// Turns a line into its b. Returns the step of the curved terms.
  [[nodiscard]] double centre(arma::uword line, double step, std::span<double> entries) const;
  /// Before the clamp.
  void shifted(arma::uword line, std::span<const double> centres, double inner_step, double shift,
               std::span<double> entries) const;
  /// Returns the sum.
  [[nodiscard]] double clamp(arma::uword line, std::span<double> entries) const;
  void solve_line(arma::uword line, double step, std::span<double> entries,
                  std::vector<double>& centres);

  [[nodiscard]] Interval reach_of(const Members& sets, arma::uword row) const;
  [[nodiscard]] Conflict at_entry(arma::uword line, arma::uword k) const;
  [[nodiscard]] std::optional<Conflict> at_row(arma::uword row) const;

  const Problem& problem_;
  Group group_;
  EntryTable table_;
  std::optional<RowFunction> rows_;
  /// Of the last prox, where the next one starts.
  arma::vec shifts_;
};

}  // namespace gramsmith::detail
