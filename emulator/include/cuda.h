// Kernels often include the header of the driver, but can use nothing of it.
#pragma once
