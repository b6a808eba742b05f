/* Prints the text of line images.
 *
 *   cc example.c $(pkg-config --cflags --libs crnn) -o example
 *   ./example MODEL IMAGE...
 */
#include <crnn.h>
#include <stdio.h>

int main(int argc, char** argv) {
  if (argc < 3) {
    fprintf(stderr, "usage: %s MODEL IMAGE...\n", argv[0]);
    return 2;
  }
  crnn_reader* reader = NULL;
  if (crnn_open(argv[1], NULL, &reader) != CRNN_OK) {
    fprintf(stderr, "%s\n", crnn_last_error());
    return 2;
  }
  int failures = 0;
  for (int i = 2; i < argc; ++i) {
    const crnn_image image = {.format = CRNN_PATH, .data = argv[i]};
    crnn_results* results = NULL;
    crnn_read(reader, NULL, &image, 1, &results);
    const crnn_line* line = crnn_results_line(results, 0);
    if (line != NULL && line->error == NULL) {
      printf("%s\t%.4f\n", line->text, line->confidence);
    } else {
      fprintf(stderr, "%s\n", line != NULL ? line->error : crnn_last_error());
      ++failures;
    }
    crnn_results_free(results);
  }
  crnn_close(reader);
  return failures > 0;
}
