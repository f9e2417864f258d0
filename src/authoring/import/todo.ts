/** Matches no real reply, so a case with no converted assertion fails until a check is added. */
export const TODO_PHRASE = "TODO: write this case's checks, which the import could not carry over";

/** Marks a case of which some part was not carried over. */
export const TODO_TAG = "import-todo";
