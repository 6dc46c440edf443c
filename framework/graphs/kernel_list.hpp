#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <armadillo>

namespace gramsmith {

/// Named kernel matrices over the same points. Matrices are taken by value: move large ones in.
class KernelList {
 public:
  KernelList() = default;

  /// These name the kernels "kernel 1", "kernel 2" and so on.
  explicit KernelList(std::vector<arma::mat> kernels);
  explicit KernelList(const arma::cube& kernels);

  /// Takes the symmetric part. Throws `InputError`, naming the kernel, unless it is square, finite,
  /// not zero and of the others' size.
  void add(std::string name, arma::mat kernel);

  /// Takes over all of `others`, with `prefix` before each name.
  void append(KernelList others, const std::string& prefix = "");

  [[nodiscard]] std::size_t size() const { return kernels_.size(); }
  [[nodiscard]] arma::uword points() const { return kernels_.empty() ? 0 : kernels_[0].n_rows; }
  [[nodiscard]] const arma::mat& operator[](std::size_t index) const { return kernels_.at(index); }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] arma::mat mean() const;

  /// Sentences on the kernels that were asymmetric or are indefinite.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void store(std::string name, arma::mat kernel);

  std::vector<arma::mat> kernels_;
  std::vector<std::string> names_;
  std::vector<std::string> warnings_;
};

}  // namespace gramsmith
