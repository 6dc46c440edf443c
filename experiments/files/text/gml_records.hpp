#pragma once

#include <gramsmith/experiments/files/delimited/layout.hpp>

namespace gramsmith::detail {

/// The nodes and the edges of a GML graph as two tables, with a column for each attribute. Those of
/// the nodes begin with id and label, and those of the edges with source and target.
struct GmlRecords {
  Layout nodes{.width = 2, .header = {"id", "label"}};
  Layout edges{.width = 2, .header = {"source", "target"}};
};

GmlRecords read_gml_records(LineReader& lines);

}  // namespace gramsmith::detail
