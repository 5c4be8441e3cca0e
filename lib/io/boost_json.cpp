// Boost.JSON itself, for a target that has only Boost's headers.
#include <boost/json/src.hpp>
