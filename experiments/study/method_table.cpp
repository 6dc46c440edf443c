#include <cmath>

#include <gramsmith/experiments/methods/named_methods.hpp>
#include <gramsmith/experiments/study/method_table.hpp>

namespace gramsmith::detail {
namespace {

Learned one_kernel(const MethodCall& call) {
  const KernelList& kernels = call.input.kernels;
  const double number = call.parameters.at("kernel");
  if (number < 1.0 || number > static_cast<double>(kernels.size()) ||
      number != std::floor(number)) {
    reject("there is no kernel ", number, "; they are numbered from 1 to ", kernels.size());
  }
  return kernels[static_cast<std::size_t>(number) - 1];
}

}  // namespace

Method mean_kernel_method() {
  return {.needs = {.kernels = true},
          .solve = [](const MethodCall& call) -> Learned { return call.input.kernels.mean(); },
          .name = "mean-kernel"};
}

MethodTable::MethodTable(const OwnMethods& own) : methods_(own.methods_) {
  methods_.push_back({.needs = {.kernels = true},
                      .solve = one_kernel,
                      .name = std::string(single_kernel),
                      .parameters = {{"kernel", 0.0}}});
  methods_.push_back(mean_kernel_method());
}

std::optional<Method> MethodTable::find(const std::string& name) const {
  const auto found = std::ranges::find(
      methods_, lower_case(name), [](const Method& method) { return lower_case(method.name); });
  return found == methods_.end() ? std::nullopt : std::optional(*found);
}

Texts MethodTable::names() const {
  Texts all = method_names();
  for (const Method& method : methods_) {
    std::erase(all, method.name);
    all.push_back(method.name);
  }
  return all;
}

}  // namespace gramsmith::detail

void gramsmith::OwnMethods::insert(const std::string& name, detail::Method method,
                                   const std::vector<std::string>& parameters) {
  for (const detail::Method& other : methods_) {
    if (detail::lower_case(other.name) == detail::lower_case(name)) {
      detail::reject("the method '", name, "' was added twice");
    }
  }
  if (name.empty()) {
    detail::reject("a method needs a name");
  }
  method.name = name;
  for (const std::string& parameter : parameters) {
    method.parameters[parameter] = 0.0;
  }
  methods_.push_back(std::move(method));
}
