#include "../check.hlsl"

struct Both { row_major float2x3 rows; column_major float2x3 columns; };
cbuffer Material { Both Item; };

float4 Main() : SV_Target
{
    CHECK(Item.rows == float2x3(1, 2, 3, 4, 5, 6));
    CHECK(Item.columns == Item.rows);
    return Verdict();
}
