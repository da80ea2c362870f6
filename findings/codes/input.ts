export const inputCodes = {
  "no-such-file": "A path or glob matches nothing",
  "file-unreadable": "The file is absent, is a folder, or may not be read",
  "input-encoding": "The file is not text in UTF-8, or in UTF-16 with a byte order mark",
  "input-syntax": "The file is not YAML or JSON",
  "input-too-large": "The file, or an object in it, is over a limit of size",
  "input-too-deep": "The file nests more deeply than the limit",
  "input-too-many-aliases": "The file's YAML aliases expand to more values or text than the limit",
  "duplicate-key": "A key stands twice in one mapping, in YAML or JSON",
  "ambiguous-merge":
    "A key stands before a `<<` that also sets it. `kubectl` takes the merged value, the YAML specification the other",
  "unrendered-template": "A placeholder such as `{{ ... }}` or `$NAME` stands where a value or a line should be",
  "partial-list": "The file holds only one page of a list",
  "missing-field": "A required field is absent",
  "unknown-field": "A field is not in the schema. In a CloudProfile it is a warning",
  "wrong-type": "A value has the wrong type, such as a version without quotes",
  "invalid-value": "A value has the right type but is not allowed",
  "no-manifests": "No Shoot or CloudProfile was found, or a pipe or a named file is empty",
  "unknown-kind":
    "A document looks like a Shoot or CloudProfile, but its `kind` or `apiVersion` is misspelt or missing, or it stands inside another document",
  "duplicate-manifest": "Two different manifests define one object",
  "duplicate-object": "A snapshot or the Garden's files hold one object twice",
  "kustomization-ignored":
    "A Kustomization is among the files, and is not applied to them. It is an error if it may change the Shoots",
};
