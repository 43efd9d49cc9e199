// Silt: destructible pixels, falling sand, liquid and rigid bodies, with the same results everywhere.
//
// Start with World. Its methods are the C functions without their prefix, and the structs are plain objects.
export * from "./api.js";
export { SiltError } from "./errors.js";
export { library as lowlevel } from "./library.js";
export { Records } from "./records.js";
export { World } from "./world.js";
