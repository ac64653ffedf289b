// Loaded after the package.
import { neighbour } from "./neighbour.ts";

export default neighbour("later");
