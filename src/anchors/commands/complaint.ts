/** One problem as a tool reported it. Lines and columns are 1-based. */
export interface Complaint {
  message: string;
  severity: 'error' | 'warning';
  /** The tool's name for the rule. */
  code?: string;
  /** Absolute, or from the folder that the tool ran in. */
  file?: string;
  line?: number;
  column?: number;
  endLine?: number;
  /** The column after the last character. */
  endColumn?: number;
  /** The line of output that it came from. */
  output?: string;
}
