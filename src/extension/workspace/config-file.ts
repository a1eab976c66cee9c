import { UserError } from '../../support/errors';
import { configFileName } from '../../workspace/config/config';
import { settingOf, type Place } from './place';

/** Writing to the file under unsaved edits would make the user lose one or the other. */
export function requireSavedConfig(place: Place): void {
  if (settingOf(place).unsaved?.has(configFileName)) {
    throw new UserError(`Save ${configFileName} first, because this is recorded there.`);
  }
}
