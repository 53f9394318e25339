#include "steering/plan.hpp"
