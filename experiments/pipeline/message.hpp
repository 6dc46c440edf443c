#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include <gramsmith/framework/base/errors.hpp>

// Errors and warnings that name options, which each interface spells in its own way.
namespace gramsmith::detail {

/// An option in a message, by its name in the option table, and perhaps with a value.
struct OptionName {
  std::string name;
  std::string value{};
};

using Speller = std::string (*)(const OptionName&);

/// For the command line: --max-iterations, --kind distance, -k auto.
inline std::string as_flag(const OptionName& option) {
  return concat(option.name.size() == 1 ? "-" : "--", option.name, option.value.empty() ? "" : " ",
                option.value);
}

/// For a study file: max-iterations, kind = "distance".
inline std::string as_key(const OptionName& option) {
  return option.value.empty() ? option.name : concat(option.name, " = \"", option.value, '"');
}

/// Text in which the options are not spelt yet.
class Message {
 public:
  /// A part is an `OptionName`, another message, an `InputError`, or anything that `concat` takes.
  template <class... Parts>
  explicit Message(const Parts&... parts) {
    (add(parts), ...);
  }

  [[nodiscard]] std::string spell(Speller speller) const {
    std::string text;
    for (const auto& piece : pieces_) {
      const auto* option = std::get_if<OptionName>(&piece);
      text += option != nullptr ? speller(*option) : std::get<std::string>(piece);
    }
    return text;
  }

  /// The name of the first option that it mentions, or an empty text.
  [[nodiscard]] std::string subject() const {
    for (const auto& piece : pieces_) {
      if (const auto* option = std::get_if<OptionName>(&piece)) {
        return option->name;
      }
    }
    return "";
  }

 private:
  template <class Part>
  void add(const Part& part) {
    pieces_.emplace_back(concat(part));
  }
  void add(const OptionName& option) { pieces_.emplace_back(option); }
  void add(const Message& other) {
    pieces_.insert(pieces_.end(), other.pieces_.begin(), other.pieces_.end());
  }
  void add(const InputError& error);

  std::vector<std::variant<std::string, OptionName>> pieces_;
};

/// Its `what()` spells the options as flags.
class OptionError : public InputError {
 public:
  explicit OptionError(const Message& message)
      : InputError(message.spell(as_flag)), message_(std::make_shared<const Message>(message)) {}

  [[nodiscard]] const Message& message() const { return *message_; }

 private:
  /// It is shared, because copying an exception must not throw.
  std::shared_ptr<const Message> message_;
};

inline void Message::add(const InputError& error) {
  const auto* about_options = dynamic_cast<const OptionError*>(&error);
  about_options != nullptr ? add(about_options->message()) : add(error.what());
}

template <class Part>
concept MayNameOptions =
    std::same_as<Part, OptionName> || std::same_as<Part, Message> || std::same_as<Part, InputError>;

template <class... Parts>
  requires(MayNameOptions<Parts> || ...)
[[noreturn]] void reject(const Parts&... parts) {
  throw OptionError(Message(parts...));
}

/// Runs `read`, and puts the name of its source in front of its complaints.
template <std::invocable Reader>
auto naming_file(const std::string& source, const Reader& read) {
  try {
    return read();
  } catch (const InputError& error) {
    reject(source, ": ", error);
  }
}

}  // namespace gramsmith::detail
