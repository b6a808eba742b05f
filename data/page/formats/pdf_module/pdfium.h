#pragma once

// The part of PDFium's stable C API that we call. Its packages ship the library without headers.
// Only one thread at a time may be inside it.

namespace crnn::data::pdfium {

struct Document;
struct Page;
struct Bitmap;
struct TextPage;
struct TextObject;

inline constexpr int kThreeBytesPerPixel = 2;
inline constexpr int kDrawAnnotations = 0x01;
inline constexpr int kRgbOrder = 0x10;
inline constexpr int kInvisibleText = 3;

extern "C" {
void FPDF_InitLibrary();
Document* FPDF_LoadDocument(const char* path, const char* password);
void FPDF_CloseDocument(Document* document);
int FPDF_GetPageCount(Document* document);
Page* FPDF_LoadPage(Document* document, int index);
void FPDF_ClosePage(Page* page);
float FPDF_GetPageWidthF(Page* page);
float FPDF_GetPageHeightF(Page* page);
int FPDF_PageToDevice(Page* page, int left, int top, int width, int height, int rotation,
                      double page_x, double page_y, int* x, int* y);

Bitmap* FPDFBitmap_CreateEx(int width, int height, int format, void* pixels, int stride);
void FPDFBitmap_Destroy(Bitmap* bitmap);
void FPDF_RenderPageBitmap(Bitmap* bitmap, Page* page, int left, int top, int width, int height,
                           int rotation, int flags);

TextPage* FPDFText_LoadPage(Page* page);
void FPDFText_ClosePage(TextPage* text);
int FPDFText_CountChars(TextPage* text);
unsigned FPDFText_GetUnicode(TextPage* text, int index);
int FPDFText_GetCharBox(TextPage* text, int index, double* left, double* right, double* bottom,
                        double* top);
TextObject* FPDFText_GetTextObject(TextPage* text, int index);
int FPDFTextObj_GetTextRenderMode(TextObject* object);
int FPDFTextObj_SetTextRenderMode(TextObject* object, int mode);
}

}  // namespace crnn::data::pdfium
