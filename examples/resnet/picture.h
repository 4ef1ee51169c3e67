#ifndef RESNET_PICTURE_H
#define RESNET_PICTURE_H

enum { COLOURS = 3 };

/* Reads a binary PPM file into [3, size, size] floats: its central square, scaled, and normalised as ImageNet is. */
void read_picture(const char *path, int size, float *planes);

#endif
