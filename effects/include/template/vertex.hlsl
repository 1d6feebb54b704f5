// The vertex shader of every pass of Lit and Unlit.
#include <effectc/shadow.hlsl>
#include <template/factory.hlsl>
#include <template/input.hlsl>

EfcVaryings Main(FactoryInput In)
{
    FactoryVertex vertex = FetchVertex(In);
    float4 position = ObjectToWorldPosition(float4(vertex.position, 1.0));
    efc_object_to_world_frame(vertex.normal, vertex.tangent);

    EfcVaryings Out;
#ifdef EFC_SHADOW_CASTER
    Out.clip_position = mul(u_lightSpaceMatrix, position);
    Out.clip_zw = Out.clip_position.zw;
#else
    Out.clip_position = WorldToClipPosition(position);
#endif
    Out.position = position.xyz;
    Out.local_position = vertex.position;
    Out.normal = vertex.normal;
    Out.tangent = vertex.tangent;
    Out.uv = vertex.uv;
    Out.color = vertex.color;
    return Out;
}
