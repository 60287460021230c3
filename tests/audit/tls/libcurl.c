#include "dial.h"
#include <curl/curl.h>

int main(int argc, char **argv)
{
    CURL *handle = curl_easy_init();
    curl_easy_setopt(handle, CURLOPT_URL, "https://" HOST);
    curl_easy_setopt(handle, CURLOPT_PORT, atol(argv[1]));
    curl_easy_setopt(handle, CURLOPT_IPRESOLVE, CURL_IPRESOLVE_V4);
    curl_easy_setopt(handle, CURLOPT_PROXY, "");
    curl_easy_setopt(handle, CURLOPT_CAINFO, argv[2]);
    curl_easy_setopt(handle, CURLOPT_CONNECT_ONLY, 1L);
    BEFORE
    return curl_easy_perform(handle) == CURLE_OK ? ACCEPTED : REFUSED;
}
