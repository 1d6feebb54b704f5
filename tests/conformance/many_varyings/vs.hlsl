struct Out
{
    float4 position : POSITION;
    float2 uv[2] : TEXCOORD0;
    float2x3 basis : BASIS;
    float2x3 columns : COLUMNS;
    row_major float2x3 rows : ROWS;
    float2 a : NESTED0;
    int b : NESTED1;
};

Out Main(uint id : SV_VertexID, out bool2 flags : FLAGS)
{
    const float2x3 m = {1, 2, 3, 4, 5, 6};
    Out o = {id == 2 ? 3.0 : -1.0, id == 1 ? 3.0 : -1.0, 0.5, 1.0, 1, 2, 3, 4, m, m, m, 7, 8, 9};
    flags.x = true;
    return o;
}
