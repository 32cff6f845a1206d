// Shapes, literals as typed arrays, framed snapshots and NumPy files.
#pragma once

#include "xlawire/tensor/array.hpp"
#include "xlawire/tensor/framed.hpp"
#include "xlawire/tensor/from_npy.hpp"
#include "xlawire/tensor/literal.hpp"
#include "xlawire/tensor/npy.hpp"
#include "xlawire/tensor/shape.hpp"
#include "xlawire/tensor/shape_text.hpp"
