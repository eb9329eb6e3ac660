"""From the bytes of a photo to a row of numbers: decode, detect, crop, light, features."""
