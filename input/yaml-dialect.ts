import { FAILSAFE_SCHEMA, Type } from "js-yaml";
import { fromBase64 } from "./base64";

/*
 * How kubectl and Helm read a plain scalar (sigs.k8s.io/yaml): the booleans and octals of YAML 1.1, but neither its
 * timestamps nor its base-60 numbers, so `2025-03-04` and `12:30` stay text.
 */

const nulls = new Set(["", "~", "null", "Null", "NULL"]);
const truths = new Set(["y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"]);
const falsehoods = new Set(["n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"]);

function toNumber(text: string): number {
  const first = text.charCodeAt(0);
  if (first < 0x2b || first > 0x39) return Number.NaN;
  const plain = text.replaceAll("_", "");
  const sign = plain.startsWith("-") ? -1 : 1;
  const digits = plain.replace(/^[-+]/, "");
  if (/^0[0-7]+$/.test(digits)) return sign * Number.parseInt(digits, 8);
  const numeric = /^(0x[\da-f]+|0o[0-7]+|0b[01]+|(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?)$/i.test(digits);
  return numeric ? sign * Number(digits) : Number.NaN;
}

function scalar(tag: string, resolve: (text: string) => boolean, construct: (text: string) => unknown): Type {
  return new Type(`tag:yaml.org,2002:${tag}`, {
    kind: "scalar",
    resolve: (text: string | null) => resolve(text ?? ""),
    construct: (text: string | null) => construct(text ?? ""),
  });
}

const always = (): boolean => true;
const isNumber = (text: string): boolean => Number.isFinite(toNumber(text));

export const kubernetesYaml = FAILSAFE_SCHEMA.extend({
  implicit: [
    scalar(
      "null",
      (text) => text.length <= 4 && nulls.has(text),
      () => null,
    ),
    scalar(
      "bool",
      (text) => text.length <= 5 && (truths.has(text) || falsehoods.has(text)),
      (text) => truths.has(text),
    ),
    scalar("float", isNumber, toNumber),
    scalar("merge", (text) => text === "<<", String),
  ],
  explicit: [
    scalar("int", isNumber, toNumber),
    scalar("timestamp", always, String),
    scalar("binary", always, (text) => fromBase64(text)),
  ],
});
