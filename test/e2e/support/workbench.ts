import type { FrameLocator, Locator, Page } from 'playwright-core';

/** One window of the editor, driven as a person would drive it. */
export class Workbench {
  constructor(
    readonly page: Page,
    readonly settingsFile: string,
  ) {}

  /** The page in the webview that is showing, such as the timeline. */
  get webview(): FrameLocator {
    return this.page.frameLocator('iframe.webview:visible').frameLocator('#active-frame');
  }

  get quickInput(): Locator {
    return this.page.locator('.quick-input-widget');
  }

  /** The first column that is showing text. The timeline may be on either side of it. */
  get textColumn(): Locator {
    const has = this.page.locator('.monaco-editor');
    return this.page.locator('.editor-group-container', { has }).first();
  }

  /** Runs the command with that title from the palette. */
  async command(title: string): Promise<void> {
    await this.search(`>${title}`, title);
  }

  async openFile(name: string): Promise<void> {
    await this.search(name, name);
    await this.page
      .locator(`.monaco-editor[data-uri$="${encodeURIComponent(name)}"]`)
      .first()
      .waitFor();
  }

  /** Chooses a row of the open picker, or ticks it. */
  async pick(label: string): Promise<void> {
    await this.row(label).first().click();
  }

  /** Fills in the input box whose title or prompt has those words. */
  async answer(prompt: string, text: string): Promise<void> {
    await this.quickInput.getByText(prompt).first().waitFor();
    await this.quickInput.locator('input[type=text], input[type=password]').fill(text);
    await this.page.keyboard.press('Enter');
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator('.notification-list-item', { hasText: text });
  }

  /** Presses a button of a notification or a dialog. */
  async press(label: string): Promise<void> {
    const prompts = this.page.locator('.notification-list-item, .monaco-dialog-box');
    await prompts.getByRole('button', { name: label, exact: true }).click();
  }

  /**
   * Presses a button that a row shows under the pointer, until it has taken effect. While a list
   * redraws, the editor may move the row away, or run the command without it.
   */
  async pressInRow(row: Locator, label: string, isDone: () => Promise<boolean>): Promise<void> {
    const press = async (): Promise<void> => {
      if (await isDone()) return;
      await row.hover({ timeout: 3000 });
      await row.getByRole('button', { name: label, exact: true }).click({ timeout: 3000 });
      for (let looksLeft = 20; !(await isDone()); looksLeft--) {
        if (looksLeft === 0) throw new Error(`"${label}" had no effect.`);
        await this.page.waitForTimeout(200);
      }
    };
    await retrying(press, () => this.page.keyboard.press('Escape'));
  }

  /** The lines that the text editor is showing. */
  async text(): Promise<string> {
    const editor = this.textColumn.locator('.monaco-editor').first();
    const lines = await editor.locator('.view-line').evaluateAll((elements) =>
      elements
        .map((line) => ({ top: line.getBoundingClientRect().top, text: line.textContent }))
        .sort((a, b) => a.top - b.top)
        .map(({ text }) => text),
    );
    return lines.join('\n').replaceAll('\u00a0', ' ');
  }

  /** Puts the cursor in the text editor, and presses each key there. */
  async keys(...keys: string[]): Promise<void> {
    await this.textColumn.locator('.tab.active').click();
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** The rows of the Problems panel, which this opens, that come from Falsepass. */
  async problems(): Promise<Locator> {
    await this.command('Problems: Focus on Problems View');
    return this.page.locator('.markers-panel .monaco-list-row', { hasText: 'Falsepass' });
  }

  /** Chooses a quick fix at the cursor. */
  async quickFix(title: string): Promise<void> {
    await this.keys('Control+.');
    const row = this.page.locator('.action-widget .monaco-list-row', { hasText: title });
    await row.first().waitFor();
    // The menu ignores the pointer until it has moved.
    await row.first().hover({ force: true });
    await row.first().click();
  }

  /** Through the editor, which saves its layout first; the browser's own reload would not. */
  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
  }

  async close(): Promise<void> {
    await this.page.close();
  }

  private row(label: string): Locator {
    return this.quickInput.locator('.monaco-list-row', { hasText: label });
  }

  /** A window that has just opened drops keys and lists files late. */
  private async search(query: string, label: string): Promise<void> {
    const choose = async (): Promise<void> => {
      await this.page.keyboard.press('F1');
      await this.quickInput.locator('input[type=text]').fill(query, { timeout: 3000 });
      // The palette puts recent commands first, and one title may begin with another.
      const rows = this.row(label);
      await rows.first().waitFor({ timeout: 5000 });
      const exact = rows.filter({ has: this.page.getByText(label, { exact: true }) });
      await ((await exact.count()) > 0 ? exact : rows).first().click({ timeout: 5000 });
    };
    await retrying(choose, () => this.page.keyboard.press('Escape'));
  }
}

async function retrying(gesture: () => Promise<void>, undo?: () => Promise<void>): Promise<void> {
  for (let triesLeft = 12; triesLeft > 0; triesLeft--) {
    try {
      return await gesture();
    } catch {
      await undo?.();
    }
  }
  await gesture();
}
