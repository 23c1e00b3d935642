// What a site keeps of a sign-in besides its cookies, and the signs that it wants one.

const RESTORED = "workbench-restored";
const SIGN_IN = new RegExp(`^(?:${WORDS.sign_in.join("|")})$`, "u");

function restore(storage) {
  const kept = storage[origin];
  if (!kept || sessionStorage.getItem(RESTORED)) return;
  sessionStorage.setItem(RESTORED, "1");
  for (const [key, value] of Object.entries(kept.local)) localStorage.setItem(key, value);
  for (const [key, value] of Object.entries(kept.tab)) sessionStorage.setItem(key, value);
}

workbench.signIn = () => {
  if (window !== top) return null;
  const tab = { ...sessionStorage };
  delete tab[RESTORED];
  return {
    origin,
    storage: { local: { ...localStorage }, tab },
    asks_password: controls("field").some((field) => field.type === "password"),
    offers_sign_in: controls("button").some((button) => button.matches(PRESSED) && SIGN_IN.test(folded(nameOf(button)))),
  };
};
