#include "picture.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "failure.h"

enum { LONGEST_SIDE = 30000 };
static const float means[COLOURS] = {0.485F, 0.456F, 0.406F}, deviations[COLOURS] = {0.229F, 0.224F, 0.225F};

typedef struct {
    int width, height, white;
    unsigned char *pixels;
} Picture;

/* number = {space | "#" comment newline} digit {digit} space. 0 stands for anything else. */
static int read_number(FILE *file) {
    int next = fgetc(file), number = 0;
    for (int in_comment = 0; next != EOF && (in_comment || isspace(next) || next == '#'); next = fgetc(file))
        in_comment = next == '#' || (in_comment && next != '\n');
    for (; isdigit(next) && number <= LONGEST_SIDE; next = fgetc(file))
        number = 10 * number + next - '0';
    return isspace(next) && number <= LONGEST_SIDE ? number : 0;
}

/* ppm = "P6" width height white pixels */
static Picture read_ppm(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        fail("%s: %s", path, strerror(errno));
    char magic[3] = "";
    if (!fgets(magic, sizeof magic, file) || strcmp(magic, "P6") != 0)
        fail("%s is not a binary PPM file; `convert photo.jpg photo.ppm` or `djpeg photo.jpg` makes one", path);
    Picture picture = {0};
    picture.width = read_number(file);
    picture.height = read_number(file);
    picture.white = read_number(file);
    if (!picture.width || !picture.height || picture.white < 1 || picture.white > 255)
        fail("%s: the sides must be from 1 to %d pixels, and a colour must have 8 bits", path, LONGEST_SIDE);
    size_t bytes = (size_t)picture.width * picture.height * COLOURS;
    picture.pixels = allocate(bytes);
    if (fread(picture.pixels, 1, bytes, file) != bytes)
        fail("%s ends before its %d x %d pixels", path, picture.width, picture.height);
    fclose(file);
    return picture;
}

/* The pixels along one side that go into one of the `size` that the square is scaled to. */
typedef struct {
    int first, end;
} Span;

static Span span_of(int place, int size, int side, int square) {
    int margin = (side - square) / 2;
    return (Span){margin + place * square / size, margin + ((place + 1) * square + size - 1) / size};
}

static float mean_of(Picture picture, Span rows, Span columns, int colour) {
    double sum = 0;
    for (int row = rows.first; row < rows.end; row++)
        for (int column = columns.first; column < columns.end; column++)
            sum += picture.pixels[((size_t)row * picture.width + column) * COLOURS + colour];
    return (float)(sum / (rows.end - rows.first) / (columns.end - columns.first) / picture.white);
}

void read_picture(const char *path, int size, float *planes) {
    Picture picture = read_ppm(path);
    int square = picture.width < picture.height ? picture.width : picture.height;
    for (int colour = 0; colour < COLOURS; colour++) {
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                float value = mean_of(picture, span_of(row, size, picture.height, square),
                                      span_of(column, size, picture.width, square), colour);
                *planes++ = (value - means[colour]) / deviations[colour];
            }
        }
    }
    free(picture.pixels);
}
