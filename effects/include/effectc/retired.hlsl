// Before engine 1.1, <common.inc> held a private PBR library.
#pragma once
