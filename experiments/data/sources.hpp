#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <gramsmith/experiments/files/io/bytes.hpp>

// The public data sets that studies can name and `gramsmith fetch` downloads.
namespace gramsmith::detail {

struct SourceFile {
  /// Inside the data folder.
  std::string name;
  /// The GitHub repository, commit and folder that hold a copy.
  std::string origin;
  std::string sha256;

  /// Below GitHub's address for raw files.
  [[nodiscard]] std::string remote_path() const { return origin + Path(name).filename().string(); }
};

struct DataSource {
  enum class Layout : unsigned char { plain, parts, faces, then_labels, edges_then_labels };

  std::string key;
  std::string title;
  std::string credit;
  Layout layout;
  /// Empty where the format names it.
  std::string label_column;
  std::vector<SourceFile> files;
};

const std::vector<DataSource>& data_sources();

/// By key or title, in any letter case.
const DataSource& source_named(const std::string& name);

/// gramsmith in $XDG_CACHE_HOME, or in ~/.cache.
Path data_cache();

}  // namespace gramsmith::detail
