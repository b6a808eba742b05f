#pragma once

#include "model/page/finder/sight.h"

namespace crnn::model {

/// Turns over the view, or a passage in it, that is upside down.
Sight right_way_up(Sight sight, const Look& look);

}  // namespace crnn::model
