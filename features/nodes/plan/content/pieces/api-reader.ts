/**
 * Two shell functions for a node that has curl and no JSON tool. They need the variables `server` and `ca`.
 * `api TOKEN_FILE PATH [CURL_ARGUMENT...]` prints an object of kube-system; the token stays out of the process list.
 * `field NAME` prints the text under that key, which must be free of spaces and quotes, or fails.
 */
export const API_READER = String.raw`api() {
  echo "header = \"Authorization: Bearer $(<"$1")\"" |
    curl -gfsS --max-time 60 --cacert "$ca" -K - "$server/api/v1/namespaces/kube-system/$2" "${"$"}{@:3}"
}
field() {
  tr -d ' \n' | grep -o "\"$1\":\"[^\"]\+" | cut -d '"' -f 4 || { echo "found no $1" >&2; return 1; }
}`;
