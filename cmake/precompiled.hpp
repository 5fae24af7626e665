// Parsed once for all folders. Sources still include what they use, for builds that go without it.

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <chrono>
#include <deque>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <ranges>
#include <set>
#include <span>
#include <thread>
#include <variant>
#include <vector>
