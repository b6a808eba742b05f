/* libcrnn reads lines and pages with a model from `crnn train` or from EasyOCR.
 * docs/reference/library.md is its manual.
 *
 * Strings are UTF-8. No function throws, exits or prints. Any number of threads may use one reader,
 * decoder, finder, document or page at once, but none may while it is being closed. Later versions
 * only add functions, constants, and members at the end of the options and of the results. */
#ifndef CRNN_H
#define CRNN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
/* NOLINTBEGIN(modernize-use-using): this is C. */

typedef struct crnn_reader crnn_reader;
typedef struct crnn_decoder crnn_decoder;
typedef struct crnn_results crnn_results;
typedef struct crnn_finder crnn_finder;
typedef struct crnn_document crnn_document;
typedef struct crnn_page crnn_page;
typedef struct crnn_bytes crnn_bytes;

typedef enum crnn_status {
  CRNN_OK = 0,
  CRNN_BAD_ARGUMENT = 1, /* A null pointer, or an option out of its range. */
  CRNN_BAD_INPUT = 2,    /* A file that is missing, damaged or of the wrong kind. */
  CRNN_OUT_OF_MEMORY = 3,
  CRNN_FAILED = 4
} crnn_status;

/* Why this thread's last call that gave another status than CRNN_OK failed, and what to do. It is
 * valid until the next one fails. */
const char* crnn_last_error(void);

const char* crnn_version(void);

/* ---- Opening a model ---- */

enum { CRNN_AUTO = 0, CRNN_FP32 = 1, CRNN_INT8 = 2 };

typedef struct crnn_options {
  size_t size;   /* Set by crnn_options_init. */
  int threads;   /* The most that one call uses, its own included. 0 is one for each processor. */
  int precision; /* CRNN_AUTO is that of the model's file. */
  /* For a .pth: a built-in model's name, or a file of its characters, its opt.txt or its YAML. */
  const char* charset;
  int height; /* For a .pth. 0 is what those files say, or 64. */
  /* Gets notes and warnings while a reader or a decoder is being opened. */
  void (*log)(int is_warning, const char* message, void* log_data);
  void* log_data;
} crnn_options;

/* Fills in the defaults: crnn_options_init(&options, sizeof options). */
void crnn_options_init(crnn_options* options, size_t size);

/* `options` may be null. `model` is a path, or the name of one of EasyOCR's built-in models. */
crnn_status crnn_open(const char* model, const crnn_options* options, crnn_reader** reader);
/* The bytes are not needed afterwards. */
crnn_status crnn_open_memory(const void* bytes, size_t size, const crnn_options* options,
                             crnn_reader** reader);
void crnn_close(crnn_reader* reader);

/* All the characters that the model can read. */
const char* crnn_charset(const crnn_reader* reader);

/* ---- Decoding other than greedily ---- */

/* Each is the flag of that name in `crnn predict`. A null string leaves its option off. */
typedef struct crnn_decoder_options {
  size_t size; /* Set by crnn_decoder_options_init. */
  int beam;    /* 0 is what the other options need. */
  int n_best;
  const char* lm; /* The path of an n-gram model from `crnn lm`. */
  double lm_weight;
  double lm_bonus;
  const char* words; /* The path of a word list. */
  const char* allow;
  const char* block;
  const char* lang;
  const char* pattern;
} crnn_decoder_options;

void crnn_decoder_options_init(crnn_decoder_options* options, size_t size);

/* A decoder serves the readers of one model. */
crnn_status crnn_decoder_open(const crnn_reader* reader, const crnn_decoder_options* options,
                              crnn_decoder** decoder);
void crnn_decoder_close(crnn_decoder* decoder);

/* ---- Reading ---- */

enum {
  CRNN_PATH = 0,    /* `data` is the path of an image file. */
  CRNN_ENCODED = 1, /* `data` is the `size` bytes of one. */
  /* `data` is the top row of `height` rows of `width` pixels, with a byte for each channel. */
  CRNN_GREY = 2,
  CRNN_RGB = 3,
  CRNN_BGR = 4,
  CRNN_RGBA = 5,
  CRNN_BGRA = 6
};

typedef struct crnn_image {
  int format;
  const void* data;
  size_t size;
  int width;
  int height;
  ptrdiff_t stride; /* The bytes from a row to the one below. 0 means that there are no gaps. */
} crnn_image;

/* As the network gave it: from left to right, and not normalised. */
typedef struct crnn_character {
  uint32_t code_point;
  float confidence;
  int x; /* The image's column at which it was read. */
} crnn_character;

typedef struct crnn_alternative {
  const char* text;
  double confidence;
  double score; /* What the beam ranks by, in nats. */
} crnn_alternative;

typedef struct crnn_line {
  const char* error; /* Null, or why this image was not read. Its text is then empty. */
  const char* text;
  float confidence;            /* The network's probability of the text. */
  float calibrated_confidence; /* The chance that it is right; -1 if the model cannot say. */
  const crnn_character* characters;
  size_t character_count;
  const crnn_alternative* alternatives; /* Best first, if n_best is over 1. */
  size_t alternative_count;
} crnn_line;

/* Reads a line from each image. One that cannot be read, or that is a page, fails its own line, and
 * not the call. A line's result does not depend on the others, but many at once are read faster.
 * `decoder` may be null. */
crnn_status crnn_read(const crnn_reader* reader, const crnn_decoder* decoder,
                      const crnn_image* images, size_t count, crnn_results** results);

/* The line of image `index`, which lives as long as the results; null if there is none. */
const crnn_line* crnn_results_line(const crnn_results* results, size_t index);
void crnn_results_free(crnn_results* results);

/* ---- Reading pages ---- */

enum { CRNN_ORDER_AUTO = 0, CRNN_ORDER_ROWS = 1, CRNN_ORDER_COLUMNS = 2 };
/* The pages are upright, so none is turned. */
enum { CRNN_UPRIGHT = 256 };

/* `model` is `base`, or the path of a line finder from `crnn train task=lines`. `layout` is an
 * order, perhaps joined to CRNN_UPRIGHT by `|`. Of the options, which may be null, only `threads`
 * counts. */
crnn_status crnn_finder_open(const char* model, int layout, const crnn_options* options,
                             crnn_finder** finder);
void crnn_finder_close(crnn_finder* finder);

/* `source` is an image, a TIFF of any number of pages, or a PDF. Bytes and pixels are copied. */
crnn_status crnn_document_open(const crnn_image* source, crnn_document** document);
size_t crnn_document_pages(const crnn_document* document);
/* Its pages stay usable. */
void crnn_document_close(crnn_document* document);

/* In the pixels of the image as it was given, whichever way up its text is. */
typedef struct crnn_box {
  int x;
  int y;
  int width;
  int height;
} crnn_box;

typedef struct crnn_point {
  double x;
  double y;
} crnn_point;

typedef struct crnn_word {
  const char* text;
  float confidence;
  crnn_box box;
} crnn_word;

typedef struct crnn_page_line {
  const char* text;
  float confidence;
  float calibrated_confidence; /* -1 if the model cannot say. */
  int block;                   /* Consecutive lines with one number are a paragraph or a table. */
  crnn_box box;
  const crnn_point* baseline; /* From the left of the upright text. */
  size_t baseline_count;
  const crnn_point* outline;
  size_t outline_count;
  const crnn_word* words;
  size_t word_count;
} crnn_page_line;

typedef struct crnn_page_info {
  const char* text; /* As the format txt has it. */
  int number;       /* Among the pages of its document, from 1. */
  int width;
  int height;
  size_t line_count;
} crnn_page_info;

/* Finds the lines of page `index`, counted from 0, and reads them. `decoder` may be null. */
crnn_status crnn_read_page(const crnn_reader* reader, const crnn_decoder* decoder,
                           const crnn_finder* finder, const crnn_document* document, size_t index,
                           crnn_page** page);

/* These two live as long as the page. The lines are in reading order, and null after the last. */
const crnn_page_info* crnn_page_info_of(const crnn_page* page);
const crnn_page_line* crnn_page_line_at(const crnn_page* page, size_t index);
void crnn_page_free(crnn_page* page);

/* Writes pages into one file. `format` is as --format in `crnn predict`, or null for that of the
 * path's extension. Of the options, which may be null, only the log counts. */
crnn_status crnn_save_pages(const crnn_page* const* pages, size_t count, const char* path,
                            const char* format, const crnn_options* options);

/* The page's scan as a PNG file, made smaller if a side is over `longest_side`. */
crnn_status crnn_page_picture(const crnn_page* page, int longest_side, crnn_bytes** png);

/* A page without its pixels, as bytes that another process with the same library can unpack. */
crnn_status crnn_page_pack(const crnn_page* page, crnn_bytes** packed);
crnn_status crnn_page_unpack(const crnn_document* document, const void* packed, size_t size,
                             crnn_page** page);

const void* crnn_bytes_data(const crnn_bytes* bytes, size_t* size);
void crnn_bytes_free(crnn_bytes* bytes);

/* NOLINTEND(modernize-use-using) */
#ifdef __cplusplus
}
#endif

#endif
