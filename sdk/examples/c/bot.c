/* A bot as a program: it plays its first legal move. Try: mookao arena c greedy
   It finds its way by one key. To do more, read each line with a JSON library, such as cJSON. */
#include <stdio.h>
#include <string.h>

int main(void) {
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        /* Once a game is over its Hand lists no move, and takes no answer. */
        char *move = strstr(line, "\"legal_moves\":[{");
        if (!move) continue;
        move = strchr(move, '{');
        printf("%.*s}\n", (int)strcspn(move, "}"), move);
        fflush(stdout);
    }
    return 0;
}
