/* Usage: record FILE COMMAND-LINE
 *
 * Runs a program on the console, and keeps FILE filled with all that it has written there, as UTF-8.
 *
 * Wine's console decodes text as Windows does, but it stores escape sequences like any other
 * characters. So this gives it a buffer long enough for everything, and a real terminal can then
 * play the record. It fails if the program does, or if the program leaves the code page changed. */
#include <stdio.h>
#include <windows.h>

enum { ROWS = 2000, MOST_COLUMNS = 200, UTF8_BYTES_PER_UNIT = 3, PAUSE_MS = 200 };

static WCHAR cells[ROWS * MOST_COLUMNS];
static char text[ROWS * MOST_COLUMNS * UTF8_BYTES_PER_UNIT];

static BOOL save(HANDLE console, const char *path) {
    CONSOLE_SCREEN_BUFFER_INFO info;
    DWORD count;
    if (!GetConsoleScreenBufferInfo(console, &info)) return FALSE;
    DWORD written = info.dwCursorPosition.Y * info.dwSize.X + info.dwCursorPosition.X;
    if (!ReadConsoleOutputCharacterW(console, cells, written, (COORD){0, 0}, &count)) return FALSE;
    int bytes = WideCharToMultiByte(CP_UTF8, 0, cells, count, text, sizeof text, NULL, NULL);
    FILE *file = fopen(path, "wb");
    if (!file) return FALSE;
    fwrite(text, 1, bytes, file);
    return fclose(file) == 0;
}

static int fail(const char *step) {
    fprintf(stderr, "record: cannot %s: error %lu\n", step, GetLastError());
    return 1;
}

int main(int argc, char **argv) {
    HANDLE console = GetStdHandle(STD_OUTPUT_HANDLE);
    CONSOLE_SCREEN_BUFFER_INFO info;
    if (argc != 3 || !GetConsoleScreenBufferInfo(console, &info) || info.dwSize.X > MOST_COLUMNS)
        return fail("use these arguments and this console");
    if (!SetConsoleScreenBufferSize(console, (COORD){info.dwSize.X, ROWS}))
        return fail("lengthen the console");

    UINT code_page = GetConsoleOutputCP();
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    if (!CreateProcessA(NULL, argv[2], NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child))
        return fail("start the program");
    while (WaitForSingleObject(child.hProcess, PAUSE_MS) == WAIT_TIMEOUT)
        if (!save(console, argv[1])) return fail("save the record");

    DWORD code;
    if (!GetExitCodeProcess(child.hProcess, &code)) return fail("learn how the program ended");
    return code != 0 || GetConsoleOutputCP() != code_page;
}
