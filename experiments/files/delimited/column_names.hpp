#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <gramsmith/experiments/files/io/bytes.hpp>

// What the usual headers say about a column.
namespace gramsmith::detail {

/// In lower case, and without signs and spaces: "patientid" for "Patient ID".
std::string plain_name(std::string_view name);

/// Whether a name says that a column is of some kind: not at all, perhaps, or surely.
enum class Sign : unsigned char { none, weak, strong };

/// Strong for "patient_id", and weak for "No." or "sample".
Sign sign_of_id(std::string_view name);

/// Strong for "timestamp", and weak for "created_at" or "time".
Sign sign_of_date(std::string_view name);

/// Strong for "distance", and weak for "length" or "duration", which may be a strength too.
Sign sign_of_distance(std::string_view name);

/// The names that pandas, R and others give a first column of row numbers.
bool names_an_index(std::string_view name);

/// Names so usual for true classes that such a column of a table is no feature.
bool names_classes(std::string_view name);

/// These, and others that may head a file of labels.
bool names_labels(std::string_view name);

/// The column that is headed as the weight of an edge, or else as its score or distance.
std::optional<std::size_t> named_weight(const Texts& header);

struct NamedEnds {
  std::size_t source;
  std::size_t target;
  /// Strong for "from,to", and weak for "i,j" or "gene1,gene2", which features may have too.
  Sign sign;
};

std::optional<NamedEnds> named_ends(const Texts& header);

struct LabelColumns {
  std::size_t id = 0;
  std::size_t label = 1;
};

/// Nothing unless the header names both.
std::optional<LabelColumns> named_label_columns(const Texts& header);

}  // namespace gramsmith::detail
