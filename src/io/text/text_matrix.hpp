#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <string_view>

#include "io/text/text_lines.hpp"

// Lines of the form "key: numbers, row by row", as KITTI writes them.
namespace lookout {

template <int Rows, int Columns>
Eigen::Matrix<double, Rows, Columns> ReadMatrix(const TextLines& lines, std::size_t first_word) {
  lines.ExpectWords(first_word + std::size_t{Rows} * Columns);
  Eigen::Matrix<double, Rows, Columns> matrix;
  for (int i = 0; i < Rows * Columns; ++i) {
    matrix(i / Columns, i % Columns) = lines.Number(lines.words()[first_word + i]);
  }
  // Room for any place on Earth in metres, while products of a few still fit a float.
  constexpr double kLargest = 1e9;
  if (!(matrix.array().abs() <= kLargest).all()) lines.Refuse("a value is not finite, or is beyond 1e9");
  return matrix;
}

inline bool HasKey(const TextLines& lines, std::string_view key) {
  std::string_view word = lines.words().front();
  if (word.ends_with(':')) word.remove_suffix(1);
  return word == key;
}

}  // namespace lookout
