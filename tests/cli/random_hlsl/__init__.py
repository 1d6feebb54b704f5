"""Generates HLSL together with the values that the language says it has."""
