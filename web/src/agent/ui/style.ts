// The look of dialogs, forms and results. It lies in a layer, so any rule of the page wins over it.

const RULES = `@layer webskill {
  dialog.webskill { width: min(34rem, 90vw); border: 1px solid GrayText; border-radius: 10px; }
  .webskill [hidden] { display: none; }
  .webskill h2 { margin: 0; font-size: 1rem; }
  .webskill p, .webskill pre { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
  .webskill pre { max-height: 24rem; overflow: auto; }
  .webskill form, .webskill-result, .webskill .members, .webskill .rows { display: grid; gap: 0.7rem; }
  .webskill .field { display: grid; gap: 0.15rem; min-width: 0; }
  .webskill fieldset { margin: 0; border: 1px solid GrayText; border-radius: 6px; }
  .webskill .item { display: flex; align-items: end; gap: 0.5rem; }
  .webskill .item > .field { flex: 1; }
  .webskill .add { justify-self: start; }
  .webskill .buttons { display: flex; flex-wrap: wrap; justify-content: end; gap: 0.5rem; }
  .webskill small:empty { display: none; }
  .webskill .fault, .webskill .failed { color: light-dark(#b9232b, #ff8f8f); }
  .webskill img { max-width: 100%; }
  .webskill .table { max-height: 24rem; overflow: auto; }
  .webskill table { border-collapse: collapse; }
  .webskill th, .webskill td { padding: 0.2rem 0.6rem; border: 1px solid GrayText; text-align: start; vertical-align: top; }
}`;

let isAdopted = false;

/** A constructed sheet needs nothing of a Content Security Policy. */
export function adoptStyle(): void {
  if (isAdopted) return;
  isAdopted = true;

  const sheet = new CSSStyleSheet();
  sheet.replaceSync(RULES);
  document.adoptedStyleSheets.push(sheet);
}
