import { runLandscapeStack } from "./stacks/landscape-stack";

export = runLandscapeStack;
