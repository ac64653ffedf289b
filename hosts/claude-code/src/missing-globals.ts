// What the component's glue uses and a mod lacks. The build puts these in its place.

/** An instance has one session, which lives as long as it does, so there is nothing to clean up. */
class NoRegistry {
  register(): void {}
  unregister(): void {}
}

export { NoRegistry as FinalizationRegistry };
